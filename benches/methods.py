"""Each method through MCP, the CLI and the library, with the calls that it makes."""

import json
import os
import statistics
import subprocess
import tempfile

from harness import BINARY, ROOT, SCRATCH, environment, jev_bot, median, timed
from pages import Site

RUNS = 3
LONG = "'lorem ipsum '.repeat(167).slice(0, 2000)"
EMPTY_EDITOR = "await editor.setValue({role: 'AXTextArea'}, ''); await editor.getAXState()"
QUIT_CALCULATOR = """await (await cua.getApp('galculator')).pressKey('ctrl+q')
    while ((await cua.listWindows()).windows.some((w) => w.title == 'galculator'));"""
SET_UP = """let editor = await cua.getApp('mousepad')
    let widgets = await cua.getApp('/usr/bin/gtk3-widget-factory')
    let tab = await cua.createBrowserTab('SITE/orders')"""
READ_TAB = "let [note] = await tab.find({label: 'Note'}), [row] = await tab.find({label: 'Ship'})"
# Each row: its name, what comes first and is not timed, and what is timed.
CASES = [
    ("App: `getState`", "0", "await cua.getState()"),
    ("App: launch", QUIT_CALCULATOR, "await cua.getApp('galculator')"),
    ("App: read, 130 elements", "0", "await widgets.getAXState()"),
    ("App: `find`", "0", "await widgets.find({role: 'slider'})"),
    ("App: `waitFor`, present", "await widgets.getScreenshot()", "await widgets.waitFor({label: 'Page 2'})"),
    ("App: screenshot", "0", "await widgets.getScreenshot()"),
    ("App: `click`", "let [b] = await widgets.find({label: 'togglebutton'})", "await widgets.click(b)"),
    ("App: `setValue`, slider", "let [, s] = await widgets.find({role: 'slider'})", "await widgets.setValue(s, 30)"),
    ("App: `setValue`, overwriting", "let [f] = await widgets.find({role: 'AXTextField'})", "await widgets.setValue(f, 'v' + Date.now() % 1000)"),
    ("App: `scroll`", "let [a] = await widgets.find({role: 'AXTextArea'})", "await widgets.scroll(a, 'down')"),
    ("App: type 2,000 characters", EMPTY_EDITOR, f"await editor.typeText({LONG})"),
    ("App: `paste` the same", EMPTY_EDITOR, f"await editor.paste({LONG})"),
    ("App: `pressKey`", "await editor.getAXState()", "await editor.pressKey('Left')"),
    ("App: `menu`", "await editor.getAXState()", "await editor.menu('Edit', 'Select All')"),
    ("App: `getText`", f"await editor.setValue({{role: 'AXTextArea'}}, {LONG})", "await editor.getText()"),
    ("App: `getTable`", "await widgets.getScreenshot()", "await widgets.getTable()"),
    ("App: numbered screenshot", "0", "await widgets.getScreenshot({numbered: true})"),
    ("App: `hover`", "let [h] = await widgets.find({label: 'togglebutton'})", "await widgets.hover(h)"),
    ("App: `setFrame`", "0", "await editor.setFrame({x: Date.now() % 90, y: 40, width: 600, height: 400})"),
    ("App: open a dialog, `waitForWindow`, `close`", "await editor.getAXState()", "await editor.pressKey('ctrl+o'); await (await editor.waitForWindow()).close()"),
    ("Tab: read, 2,000 elements", "0", "await tab.getAXState()"),
    ("Tab: `find`", "0", "await tab.find({text: 'Order 499'})"),
    ("Tab: `waitFor`, present", "await tab.evaluate('0')", "await tab.waitFor({label: 'Order 499'})"),
    ("Tab: screenshot", "0", "await tab.getScreenshot()"),
    ("Tab: `click`", READ_TAB, "await tab.click(row)"),
    ("Tab: `setValue`", READ_TAB, "await tab.setValue(note, 'text')"),
    ("Tab: type 2,000 characters", "await tab.setValue(note, '')", f"await tab.typeText(note, {LONG})"),
    ("Tab: `paste` the same", "await tab.setValue(note, '')", f"await tab.paste(note, {LONG})"),
    ("Tab: `scroll`", "0", "await tab.scroll(null, 'down')"),
    ("Tab: `evaluate`", "await tab.getAXState()", "await tab.evaluate('document.title')"),
    ("Tab: `click` by `getByRole`", "await tab.getAXState()", "await tab.playwright.getByRole('button', {name: 'Ship'}).first().click()"),
    ("Tab: `fill` by `getByLabel`", "await tab.getAXState()", "await tab.playwright.getByLabel('Note').fill('text')"),
    ("Tab: `allTextContents`", "await tab.getAXState()", "await tab.playwright.locator('button').allTextContents()"),
    ("Tab: `getText`", "0", "await tab.getText()"),
    ("Tab: `getTable`", "0", "await tab.getTable()"),
    ("Tab: numbered screenshot", "0", "await tab.getScreenshot({numbered: true})"),
    ("Tab: `pdf`", "0", "await tab.pdf()"),
    ("Tab: `setViewportSize`", "0", "await tab.setViewportSize({width: 1200 + Date.now() % 80, height: 800})"),
    ("Tab: `dev.requests`", "0", "await tab.dev.requests()"),
    ("Tab: `dev.logs`", "0", "await tab.dev.logs()"),
    ("Tab: `goto` and read, two frames", "await tab.goto('SITE/help')", "await tab.goto('SITE/frames'); await tab.getAXState()"),
    ("Tab: `click` in a cross-site frame", "let [, c] = await tab.find({role: 'checkbox'})", "await tab.click(c)"),
    ("Tab: full-page screenshot", "await tab.goto('SITE/orders')", "await tab.getScreenshot({fullPage: true})"),
    ("Tab: open and close", "0", "await (await cua.createBrowserTab('SITE/help')).close()"),
]  # fmt: skip


def through_mcp(set_up: str, cases: list) -> tuple[list[float], list[int]]:
    times, calls = [], []
    with tempfile.TemporaryFile("w+") as log, jev_bot(log=log, RUST_LOG="debug") as client:
        client.js(set_up)

        def sample(before: str, code: str) -> float:
            client.js(before)
            start = os.fstat(log.fileno()).st_size
            ms = timed(lambda: client.js(code))
            lines = os.pread(log.fileno(), 1 << 20, start)
            calls[-1] = lines.count(b"driver call") + lines.count(b"devtools call")
            return ms

        for _, before, code in cases:
            calls.append(0)
            times.append(median(RUNS, lambda before=before, code=code: sample(before, code)))
    return times, calls


def through_cli(set_up: str, cases: list) -> list[float]:
    """The script times itself, since each command is a new process."""
    times = []
    for _, before, code in cases:
        if "goto" in code:
            set_up += "; await tab.goto(await tab.url().then((u) => u.replace('orders', 'frames')))"
        loop = f"{before}; const t = Date.now(); {code}; times.push(Date.now() - t)"
        wanted = [line for line in set_up.splitlines() if line.split()[1] in before + code]
        wanted += [READ_TAB.split(", [")[0]] if "note" in code else []
        script = (
            f"{';'.join(wanted)}; const times = []; for (let i = 0; i <= {RUNS}; i++) {{ {loop} }}"
        )
        command = [BINARY, "--env-file", os.devnull, "js", "-e", f"{script}; throw times.join()"]
        done = subprocess.run(
            command, env=environment(TMPDIR=SCRATCH.name), capture_output=True, text=True
        )
        assert "Uncaught" in done.stderr, done.stderr
        times.append(statistics.median(map(float, done.stderr.split()[-1].split(",")[1:])))
    return times


def through_library(set_up: str, cases: list) -> list[float]:
    command = ["cargo", "bench", "--quiet", "--offline", "--bench", "library"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=ROOT, env=environment(), **pipes) as process:

        def run(code: str) -> float:
            assert process.stdin and process.stdout
            print(json.dumps(code), file=process.stdin, flush=True)
            ms, failure = json.loads(process.stdout.readline())
            assert not failure, failure
            return ms

        run(set_up)
        return [median(RUNS, lambda b=b, c=c: (run(b), run(c))[1]) for _, b, c in cases]


def main() -> None:
    site = Site()
    set_up = SET_UP.replace("SITE", site.url)
    cases = [[part.replace("SITE", site.url) for part in case] for case in CASES]
    mcp, calls = through_mcp(set_up, cases)
    columns = zip(
        cases, mcp, through_cli(set_up, cases), through_library(set_up, cases), calls, strict=True
    )
    print("\n### Methods\n\n| ms | MCP | CLI | Library | Calls |\n|---|---|---|---|---|")
    for (name, _, _), *figures in columns:
        print(f"| {name} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")
