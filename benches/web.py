"""The size and time of reads beside the peers, and `act` beside a loop of one action a request."""

import json
import time
from contextlib import ExitStack, closing

from harness import jev_bot, median, report, side_by_side, timed, until
from page_jobs import FORM, Step, Target
from pages import FIVE_FIELDS, Site
from peers import PEERS, Peer

HELP = Step("click", Target("link", "Help", "a"), loads="/help")
RUNS = 21
THINKING_SECONDS = 0.3


def read_links(peer: Peer) -> float:
    seen: list[str] = []
    time.sleep(THINKING_SECONDS)
    ms = timed(lambda: seen.append(peer.read()))
    assert "Link 1500" in seen[0], seen[0][-300:]
    return ms


def bytes_shown(peer: Peer, site: Site) -> int:
    """Ten steps: open, read, three fields, a checkbox, Submit, read, a link, read."""
    peer.open(f"{site.url}/form")
    assert "Thanks, Ada" in peer.prepare([step.numbered("") for step in FORM], "selector")()
    assert "Fill it in" in peer.prepare([HELP], "selector")()
    return peer.client.shown


def act_on_five_fields(site: Site, one_field_at_a_time: bool) -> tuple[float, int]:
    values = {name: f"My {name}" for name in FIVE_FIELDS}
    options = json.dumps({"values": values, "expect": {"text": "Thanks"}, "maxSteps": 9})
    site.one_field_at_a_time = one_field_at_a_time

    def sample() -> float:
        client.js(f"await tab.goto('{site.url}/five')")
        site.reports.clear()
        site.requests = 0
        ms = timed(lambda: client.js(f"await tab.act('Sign up', {options})"))
        assert until(lambda: site.reports) == [values]
        return ms

    with jev_bot(**site.jev) as client:
        client.js("let tab = await cua.createBrowserTab('about:blank')")
        return median(5, sample), site.requests


def main() -> None:
    site = Site()
    with ExitStack() as stack:
        peers = [stack.enter_context(closing(kind())) for kind in PEERS]
        report("Shown in ten steps", "bytes", {p.name: bytes_shown(p, site) for p in peers})
        for peer in peers:
            peer.open(f"{site.url}/links")
        reads = {p.name: lambda p=p: read_links(p) for p in peers}
        report("Read of 1,500 links", "ms", side_by_side(RUNS, reads))

    (ours, few), (serial, many) = (act_on_five_fields(site, flag) for flag in (False, True))
    figures = {"jev-bot": ours, f"one action a request ({many} requests, against {few})": serial}
    report("`act` on five fields", "ms", figures)
