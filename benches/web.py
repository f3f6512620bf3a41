"""Browser work beside the peers, and `act` beside a loop of one action a request."""

import json
import time

from harness import jev_bot, median, report, timed, until
from native import VALUES
from pages import FIVE_FIELDS, Site
from peers import PEERS, JevBot

RUNS = 15
THINKING_SECONDS = 0.3


def fill_form(peer: JevBot, site: Site) -> tuple[float, str]:
    """The time that the input and its read take, and the page's first snapshot."""
    site.reports.clear()
    snapshot, seen = peer.open(f"{site.url}/form"), []
    values = {peer.ref(name, snapshot): text for name, text in VALUES.items()}
    clicks = [peer.ref(name, snapshot) for name in ("Subscribe", "Submit")]
    time.sleep(THINKING_SECONDS)
    ms = timed(lambda: seen.append(peer.act(values, clicks)))
    assert until(lambda: site.reports) == [VALUES | {"Subscribe": "on"}], site.reports
    assert "Thanks, Ada" in seen[0], seen
    return ms, snapshot


def read_links(peer: JevBot) -> float:
    seen: list[str] = []
    time.sleep(THINKING_SECONDS)
    ms = timed(lambda: seen.append(peer.read()))
    assert "Link 1500" in seen[0], seen[0][-300:]
    return ms


def compare(peer: JevBot, site: Site) -> tuple[float, float, float]:
    # Ten steps: open, read, three fields, a checkbox, Submit, read, a link, read.
    snapshot = fill_form(peer, site)[1]
    assert "Fill it in" in peer.act({}, [peer.ref("Help", snapshot)]) or "Fill it" in peer.read()
    shown = peer.client.shown
    form_ms = median(RUNS, lambda: fill_form(peer, site)[0])
    peer.open(f"{site.url}/links")
    return form_ms, median(RUNS, lambda: read_links(peer)), shown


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
    site, figures = Site(), {}
    for kind in PEERS:
        peer = kind()
        try:
            figures[peer.name] = compare(peer, site)
        finally:
            peer.close()
    tables = [("Page form", "ms"), ("Read of 1,500 links", "ms"), ("Shown in ten steps", "bytes")]
    for column, (title, unit) in enumerate(tables):
        report(title, unit, {name: row[column] for name, row in figures.items()})

    (ours, few), (serial, many) = (act_on_five_fields(site, flag) for flag in (False, True))
    figures = {"jev-bot": ours, f"one action a request ({many} requests, against {few})": serial}
    report("`act` on five fields", "ms", figures)
