"""The size of a whole read of other people's pages, beside Playwright MCP's."""

import json
import time
from contextlib import closing

from harness import report
from page_jobs import LOG_IN
from pages import WEB_APPS, web_apps
from peers import JevBot, Peer, Playwright

SETTLE_SECONDS = {"streamlit": 6}


def sizes(peer: Peer, addresses: dict[str, str], pages: dict[str, list[str]]) -> dict[str, int]:
    found = {}
    for app, paths in pages.items():
        for path in paths:
            peer.open(addresses[app] + path)
            time.sleep(SETTLE_SECONDS.get(app, 1))
            snapshot = peer.read()
            found[app + path] = peer.whole_size() if isinstance(peer, JevBot) else len(snapshot)
            if path == "/admin/login/":
                peer.prepare(LOG_IN, "css")()
    return found


def main() -> None:
    pages = json.loads((WEB_APPS / "pages.json").read_text())
    apps = [name for name in pages if name != "libraries"]
    found = {}
    with web_apps(*apps) as addresses:
        for kind in (JevBot, Playwright):
            with closing(kind()) as peer:
                found[peer.name] = sizes(peer, addresses, pages)
    ours, theirs = found.values()
    totals = {name: sum(each.values()) for name, each in found.items()}
    report(f"Whole reads of {len(ours)} pages", "characters", totals)
    shares = sorted((ours[page] / theirs[page], page) for page in ours)
    print(f"\nOurs as a share of theirs: {shares[len(shares) // 2][0]:.2f} on the median page.")
    for share, page in shares:
        if share > 0.5:
            print(f"- {page}: {ours[page]} against {theirs[page]}")
