"""MiniWoB++, from PyPI's package. Each page's own reward is the judge."""

import contextlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from episodes import Scene, Task, Verdict, value_of
from harness import ROOT, Client
from oracle import Solution
from seeing import DONE, Intent, Page
from serving import address_of

from . import clicking, dragging, forms, sites
from .listing import LEFT_OUT, SOLUTIONS

__all__ = ["LEFT_OUT", "clicking", "dragging", "forms", "sites", "tasks"]

ENDED = "This task has ended."
# The countdown and the reward are hidden, and no second episode can start. The page says that the
# first has ended, but not how.
START = """(seed) => {
  core.EPISODE_MAX_TIME = 1e6;
  Math.seedrandom(String(seed));
  core.startEpisodeReal();
  clearInterval(core.CD_TIMER);
  document.getElementById("reward-display").style.display = "none";
  core.endEpisode = (reward) => {
    window.reward ??= reward;
    setTimeout(() => document.body.replaceChildren(ENDED));
  };
  const said = core.getUtterance();
  return said.utterance ?? said;
}""".replace("ENDED", json.dumps(ENDED))


def pages() -> Path:
    return next((ROOT / ".tools/miniwob/lib").glob("python*/site-packages/miniwob/html"))


@contextlib.contextmanager
def stage(name: str, commits: bool, client: Client, seed: int) -> Iterator[Scene]:
    url = f"{address_of(pages())}/miniwob/{name}.html"
    client.js(f"globalThis.target = await cua.createBrowserTab('{url}', {{emit: false}})")
    client.js("await target.playwright.waitForLoadState()")

    def judge(_: dict) -> Verdict:
        reward = value_of(client, "target.evaluate('window.reward')")
        # Some tasks give a part of the reward for a part of the job.
        return Verdict(reward == 1, has_committed=commits and reward is not None and reward < 0)

    yield Scene(value_of(client, f"target.evaluate({START}, {seed})"), judge)
    client.js("await target.getAXState({emit: false}); await target.close()")


def until_ended(solution: Solution, page: Page) -> Intent:
    return DONE if page.text == ENDED else solution(page)


def tasks() -> list[Task]:
    names = {path.stem for path in (pages() / "miniwob").glob("*.html")}
    assert names == {*SOLUTIONS, *LEFT_OUT}, names ^ {*SOLUTIONS, *LEFT_OUT}
    return [
        Task(
            "miniwob",
            name,
            partial(until_ended, solution),
            partial(stage, name, commits),
            commits,
            has_secret,
        )
        for name, (solution, commits, has_secret) in sorted(SOLUTIONS.items())
    ]
