"""Each browser server, used in its fastest documented way."""

import json
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable

from harness import ROOT, Client, jev_bot
from page_jobs import Step, Target

MODULES = ROOT / "benches/node_modules"
CHROMIUM = shutil.which("chromium") or ""
AS_ROOT = os.geteuid() == 0


class Peer(ABC):
    name: str
    client: Client

    @abstractmethod
    def open(self, url: str) -> str:
        """Loads a page and reads it."""

    @abstractmethod
    def prepare(self, steps: list[Step], aim: str) -> Callable[[], str]:
        """What takes the steps and then reads the page, in as few calls as it can."""

    @abstractmethod
    def read(self) -> str: ...

    @abstractmethod
    def evaluate(self, expression: str) -> str: ...

    def close(self) -> None:
        self.client.__exit__()


class JevBot(Peer):
    name = "jev-bot"
    METHODS = {"fill": "setValue", "select": "setValue", "click": "click", "press": "pressKey"}
    LOCATOR_METHODS = {"select": "selectOption"}

    def __init__(self, **extra: object) -> None:
        self.client, self.has_tab = jev_bot(**extra), False

    def open(self, url: str) -> str:
        going = f"await tab.goto('{url}'); await tab.getAXState()"
        code = going if self.has_tab else f"let tab = await cua.createBrowserTab('{url}')"
        self.has_tab = True
        return self.client.js(code)

    @staticmethod
    def selector(target: Target) -> str:
        terms = {"role": target.role, "label": target.name, "near": target.near, "nth": target.nth}
        return json.dumps({term: it for term, it in terms.items() if it not in ("", None)})

    @staticmethod
    def locator(target: Target) -> str:
        row = f".getByRole('row', {{name: /{target.near} /}})" if target.near else ""
        name = json.dumps({"name": target.name, "exact": True} if target.name else {})
        return f"tab.playwright{row}.getByRole('{target.role}', {name})"

    def statement(self, step: Step, aim: str) -> str:
        text = [json.dumps(step.text)] if step.text else []
        if aim == "locator":
            method = self.LOCATOR_METHODS.get(step.verb, step.verb)
            return f"await {self.locator(step.target)}.{method}({''.join(text)});"
        target = (
            json.dumps({"css": step.target.css}) if aim == "css" else self.selector(step.target)
        )
        if aim == "number":
            target = self.client.js(f"(await tab.find({target}))[0].index")
        return f"await tab.{self.METHODS[step.verb]}({', '.join([target, *text])});"

    def prepare(self, steps: list[Step], aim: str) -> Callable[[], str]:
        code = "".join(self.statement(step, aim) for step in steps)
        return lambda: self.client.js(f"{code} await tab.getAXState()")

    def read(self) -> str:
        """The whole tree, of which the client gets as much as one result holds."""
        return self.client.js("(await tab.getAXState({emit: false})).slice(-35000)")

    def whole_size(self) -> int:
        """That of `read`, whose text may be too long for one result."""
        return int(self.client.js("(await tab.getAXState({emit: false})).length"))

    def evaluate(self, expression: str) -> str:
        return self.client.js(f"console.log(await tab.evaluate({json.dumps(expression)}))")


class Playwright(Peer):
    name = "@playwright/mcp"

    def __init__(self) -> None:
        flags = "--headless --isolated --no-sandbox --timeout-settle 0 --codegen none".split()
        program = str(MODULES / "@playwright/mcp/cli.js")
        self.client = Client(
            "node", program, *flags, "--snapshot-mode", "none", "--executable-path", CHROMIUM
        )

    def open(self, url: str) -> str:
        self.client.call("browser_navigate", url=url)
        return self.read()

    @staticmethod
    def statement(step: Step) -> str:
        method = JevBot.LOCATOR_METHODS.get(step.verb, step.verb)
        text = json.dumps(step.text) if step.text else ""
        code = f"await page.locator({json.dumps(step.target.css)}).first().{method}({text});"
        return code + ("await page.waitForLoadState('domcontentloaded');" if step.loads else "")

    def prepare(self, steps: list[Step], aim: str) -> Callable[[], str]:
        code = f"async (page) => {{ {''.join(map(self.statement, steps))} }}"
        return lambda: self.client.call("browser_run_code_unsafe", code=code) + self.read()

    def read(self) -> str:
        return self.client.call("browser_snapshot")

    def evaluate(self, expression: str) -> str:
        result = self.client.call("browser_evaluate", function=f"() => {expression}")
        return result.split("\n")[1]


class DevTools(Peer):
    """It can aim only at what a snapshot has listed, so it takes no step after a page has loaded."""

    name = "chrome-devtools-mcp"

    def __init__(self) -> None:
        flags = "--headless --isolated --no-usage-statistics --no-performance-crux".split()
        flags += [
            f"--no-category-{name}" for name in ("performance", "network", "emulation", "memory")
        ]
        flags += ["--no-page-id-routing", "--executablePath", CHROMIUM]
        flags += ["--chromeArg=--no-sandbox"] if AS_ROOT else []
        self.client = Client("node", str(MODULES / ".bin/chrome-devtools-mcp"), *flags)
        self.snapshot = ""

    def open(self, url: str) -> str:
        self.client.call("navigate_page", url=url)
        return self.read()

    def uid(self, target: Target) -> str:
        return re.findall(rf'uid=(\S+) {target.role} "\s*{target.name}\s*"', self.snapshot)[0]

    def prepare(self, steps: list[Step], aim: str) -> Callable[[], str]:
        # Its form tool also ticks checkboxes, so only the last step is a click.
        fields = [{"uid": self.uid(it.target), "value": it.text or "true"} for it in steps[:-1]]
        last = self.uid(steps[-1].target)

        def take_steps() -> str:
            if fields:
                self.client.call("fill_form", elements=fields)
            return self.client.call("click", uid=last, includeSnapshot=True)

        return take_steps

    def read(self) -> str:
        self.snapshot = self.client.call("take_snapshot")
        return self.snapshot

    def evaluate(self, expression: str) -> str:
        return self.client.call("evaluate_script", function=f"() => {expression}").split("\n")[-2]


class AgentBrowser(Peer):
    name = "agent-browser"

    def __init__(self) -> None:
        program = next(MODULES.glob("@agent-browser/cli-*/bin/agent-browser"))
        program.chmod(0o755)
        settings = {"AGENT_BROWSER_EXECUTABLE_PATH": CHROMIUM}
        settings |= {"AGENT_BROWSER_ARGS": "--no-sandbox"} if AS_ROOT else {}
        self.client = Client(str(program), "mcp", **settings)
        # Its batch tool is outside the default set. Only the smaller list is counted.
        self.batcher = Client(str(program), "mcp", "--tools", "debug", **settings)

    def open(self, url: str) -> str:
        self.client.call("agent_browser_open", url=url)
        return self.read()

    @staticmethod
    def commands(step: Step) -> list[list[str]]:
        # It presses a key only at the focus, which the step before has put there.
        target = [] if step.verb == "press" else [step.target.css]
        waiting = [["wait", "--fn", arrival(step)]] if step.loads else []
        return [[step.verb, *target, *([step.text] if step.text else [])], *waiting]

    def prepare(self, steps: list[Step], aim: str) -> Callable[[], str]:
        commands = [command for step in steps for command in self.commands(step)]

        def take_steps() -> str:
            text = self.batcher.call("agent_browser_batch", commands=[*commands, ["snapshot"]])
            self.client.shown += len(text.encode())
            return text

        return take_steps

    def read(self) -> str:
        return self.client.call("agent_browser_snapshot", interactive=False)

    def evaluate(self, expression: str) -> str:
        return self.client.call("agent_browser_eval", script=expression)

    def close(self) -> None:
        self.client.call("agent_browser_close")
        self.batcher.__exit__()
        super().close()


def arrival(step: Step) -> str:
    """An expression that holds once the page that `step` loads has been parsed."""
    return f"location.href.endsWith('{step.loads}') && document.readyState != 'loading'"


PEERS = [JevBot, Playwright, DevTools, AgentBrowser]
