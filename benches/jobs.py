"""Whole jobs on pages, beside the peers and the bare calls."""

import itertools
import os
import statistics
import time
from contextlib import ExitStack, closing
from functools import partial

from devtools import Floor
from harness import chosen, side_by_side, timed
from page_jobs import JOBS, LOG_IN, Job
from pages import Site, web_apps
from peers import AgentBrowser, JevBot, Peer, Playwright

RUNS = int(os.environ.get("RUNS", 5))
THINKING_SECONDS = 0.4
SAMPLES = itertools.count(1)


def sample(peer: Peer, job: Job, addresses: dict[str, str]) -> float:
    number, url, seen = str(next(SAMPLES)), addresses[job.app] + job.path, []
    peer.open(url)
    time.sleep(THINKING_SECONDS)
    work = peer.prepare([step.numbered(number) for step in job.steps], job.aim)
    time.sleep(THINKING_SECONDS / 2)
    ms = timed(lambda: seen.append(work()))
    assert job.shows.replace("#", number) in seen[0], (peer.name, job.name, seen[0][-1500:])
    proof = job.proof.replace("#", number)
    assert peer.evaluate(proof).split()[-1] == "true", (peer.name, job.name)
    peer.evaluate("(localStorage.clear(), 0)")
    return ms


def main() -> None:
    ratios: dict[str, tuple[float, bool]] = {}
    with ExitStack() as stack:
        addresses = stack.enter_context(web_apps("django", "datasette")) | {"own": Site().url}
        kinds = (JevBot, AgentBrowser, Playwright, Floor)
        peers = [stack.enter_context(closing(kind())) for kind in kinds]
        for peer in peers:
            peer.open(addresses["django"] + "/admin/login/?next=/admin/")
            peer.prepare(LOG_IN, "css")()
        names = " | ".join(peer.name for peer in peers)
        print(f"\n### Jobs on pages\n\n| ms | Aim | {names} | Fastest peer over ours |")
        print("|---" * (len(peers) + 3) + "|")
        for job in chosen(JOBS):
            samplers = {peer.name: partial(sample, peer, job, addresses) for peer in peers}
            ours, *theirs, _ = times = list(side_by_side(RUNS, samplers).values())
            ratios[job.name] = (min(theirs) / ours, job.is_kept_back)
            name, cells = (
                job.name + " †" * job.is_kept_back,
                " | ".join(f"{it:.0f}" for it in times),
            )
            print(f"| {name} | {job.aim} | {cells} | {min(theirs) / ours:.2f} |", flush=True)
    print(f"\nGeometric mean: {statistics.geometric_mean(it for it, _ in ratios.values()):.2f}")
    if kept_back := [ratio for ratio, is_kept_back in ratios.values() if is_kept_back]:
        print(f"Of the jobs kept back (†): {statistics.geometric_mean(kept_back):.2f}")
