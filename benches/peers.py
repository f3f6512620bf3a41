"""Each browser server, used in its fastest documented way."""

import os
import platform
import re
import shutil
import sys

from harness import ROOT, Client, jev_bot

MODULES = ROOT / "benches/node_modules"
CHROMIUM = shutil.which("chromium") or ""
AS_ROOT = os.geteuid() == 0


def reference(pattern: str, label: str, snapshot: str) -> str:
    """The id that `pattern` captures on the line of the control with this label."""
    control = rf'(textbox|checkbox|button|link|AX\w+) "\s*{label}\s*"'
    line = next(line for line in snapshot.splitlines() if re.search(control, line))
    return re.findall(pattern, line)[0]


class JevBot:
    name = "jev-bot"

    def __init__(self) -> None:
        self.client, self.has_tab = jev_bot(), False

    def open(self, url: str) -> str:
        going = f"await tab.goto('{url}'); await tab.getAXState()"
        code = going if self.has_tab else f"let tab = await cua.createBrowserTab('{url}')"
        self.has_tab = True
        return self.client.js(code)

    def ref(self, label: str, snapshot: str) -> str:
        return reference(r"\d+", label, snapshot)

    def act(self, values: dict[str, str], clicks: list[str]) -> str:
        code = "".join(f"await tab.setValue({ref}, '{text}');" for ref, text in values.items())
        code += "".join(f"await tab.click({ref});" for ref in clicks)
        return self.client.js(f"{code} await tab.getAXState()")

    def read(self) -> str:
        """The whole tree, carried to the client as the peers carry theirs."""
        return self.client.js("await tab.getAXState({emit: false})")

    def close(self) -> None:
        self.client.__exit__()


class Playwright(JevBot):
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

    def ref(self, label: str, snapshot: str) -> str:
        return reference(r"ref=(\w+)", label, snapshot)

    def act(self, values: dict[str, str], clicks: list[str]) -> str:
        steps = [
            f"await page.locator('aria-ref={r}').fill('{text}');" for r, text in values.items()
        ]
        steps += [f"await page.locator('aria-ref={ref}').click();" for ref in clicks]
        self.client.call("browser_run_code_unsafe", code=f"async (page) => {{ {''.join(steps)} }}")
        return self.read()

    def read(self) -> str:
        return self.client.call("browser_snapshot")


class DevTools(JevBot):
    name = "chrome-devtools-mcp"

    def __init__(self) -> None:
        flags = "--headless --isolated --no-usage-statistics --no-performance-crux".split()
        flags += [
            f"--no-category-{name}" for name in ("performance", "network", "emulation", "memory")
        ]
        flags += ["--no-page-id-routing", "--executablePath", CHROMIUM]
        flags += ["--chromeArg=--no-sandbox"] if AS_ROOT else []
        self.client = Client("node", str(MODULES / ".bin/chrome-devtools-mcp"), *flags)

    def open(self, url: str) -> str:
        self.client.call("navigate_page", url=url)
        return self.read()

    def ref(self, label: str, snapshot: str) -> str:
        return reference(r"uid=(\S+)", label, snapshot)

    def act(self, values: dict[str, str], clicks: list[str]) -> str:
        # Its form tool also ticks checkboxes, which saves a call.
        fields = values | dict.fromkeys(clicks[:-1], "true")
        if fields:
            self.client.call(
                "fill_form", elements=[{"uid": r, "value": v} for r, v in fields.items()]
            )
        return self.client.call("click", uid=clicks[-1], includeSnapshot=True)

    def read(self) -> str:
        return self.client.call("take_snapshot")


class AgentBrowser(JevBot):
    name = "agent-browser"

    def __init__(self) -> None:
        machine = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
        program = MODULES / f"agent-browser/bin/agent-browser-{sys.platform}-{machine}"
        program.chmod(0o755)
        settings = {"AGENT_BROWSER_EXECUTABLE_PATH": CHROMIUM}
        settings |= {"AGENT_BROWSER_ARGS": "--no-sandbox"} if AS_ROOT else {}
        self.client = Client(str(program), "mcp", **settings)
        # Its batch tool is outside the default set. Only the smaller list is counted.
        self.batcher = Client(str(program), "mcp", "--tools", "debug", **settings)

    def open(self, url: str) -> str:
        self.client.call("agent_browser_open", url=url)
        return self.read()

    def ref(self, label: str, snapshot: str) -> str:
        return "@" + reference(r"ref=(\w+)", label, snapshot)

    def act(self, values: dict[str, str], clicks: list[str]) -> str:
        commands = [["fill", ref, text] for ref, text in values.items()]
        commands += [["click", ref] for ref in clicks] + [["snapshot"]]
        text = self.batcher.call("agent_browser_batch", commands=commands)
        self.client.shown += len(text.encode())
        return text

    def read(self) -> str:
        return self.client.call("agent_browser_snapshot", interactive=False)

    def close(self) -> None:
        self.client.call("agent_browser_close")
        self.batcher.__exit__()
        super().close()


PEERS = [JevBot, Playwright, DevTools, AgentBrowser]
