"""Whole commands, from start to exit."""

import os
import subprocess

from harness import BINARY, SCRATCH, environment, median, timed
from pages import Site

RUNS = 9
VALUES = {"Name": "Ada", "Email": "a@example.com", "City": "Oslo"}
SELECT_TAB = (
    "const tab = await cua.getTab((await cua.listTabs({emit: false}))[0].id, {emit: false})"
)


def run(variables: dict[str, str], *arguments: str) -> str:
    command = [BINARY, "--env-file", os.devnull, *arguments]
    done = subprocess.run(command, env=variables, cwd=SCRATCH.name, capture_output=True, text=True)
    assert done.returncode == 0, done
    return done.stdout


def row(name: str, variables: dict[str, str], *arguments: str) -> None:
    ms = median(RUNS, lambda: timed(lambda: run(variables, *arguments)))
    print(f"| {name} | {ms:.0f} |", flush=True)


def main() -> None:
    site = Site()
    headless, url = environment(**site.jev), f"{site.url}/form"
    windowed = environment(**site.jev, JEV_HEADLESS="0")
    script = f"await (await cua.createBrowserTab('{url}')).act('Sign up', {{values: {VALUES}}})"
    goal = ["run", "--url", url, "Sign up", *(f"--value={k}={v}" for k, v in VALUES.items())]
    print("\n### Commands\n\n| | ms |\n|---|---|")
    row("`js -e 0`", headless, "js", "-e", "0")
    row(
        "`js`: launch a browser, read a page",
        headless,
        "js",
        "-e",
        f"await cua.createBrowserTab('{url}')",
    )
    row("`js`: launch, and one `act`", headless, "js", "-e", script)
    row("`run`: launch, and the same goal", headless, *goal)
    run(windowed, *goal)
    try:
        click = f"{SELECT_TAB}; await tab.click({{label: 'Submit'}}); await tab.getAXState()"
        site.reports.clear()
        row("`js`: a click and a read in the window that `run` left", windowed, "js", "-e", click)
        assert len(site.reports) == RUNS + 1, site.reports
        row("`run`: the goal in that window", windowed, *goal)
    finally:
        close = "for (const {id} of await cua.listTabs()) await (await cua.getTab(id)).close()"
        subprocess.run([BINARY, "js", "-e", close], env=windowed, capture_output=True)
