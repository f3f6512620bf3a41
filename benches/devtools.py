"""The floor for a job on a page: its DevTools calls alone, with nothing checked."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import SCRATCH, environment
from page_jobs import Step
from peers import AS_ROOT, CHROMIUM, Peer

FLAGS = """--headless --remote-debugging-pipe --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1280,900 --allow-pre-commit-input
    --disable-features=DeferRendererTasksAfterInput""".split()
NO_AUTOFILL = {"autofill": {"profile_enabled": False, "credit_card_enabled": False}}


class Floor(Peer):
    name = "Bare calls"

    def __init__(self) -> None:
        profile = Path(tempfile.mkdtemp(dir=SCRATCH.name))
        (profile / "Default").mkdir()
        (profile / "Default/Preferences").write_text(json.dumps(NO_AUTOFILL))
        flags = [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if AS_ROOT else [])]
        # The browser listens on descriptor 3 and answers on 4.
        self.browser = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment(),
        )
        self.last_id, self.unread, self.session = 0, b"", {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Page.enable")

    def send(self, method: str, **params: Any) -> None:
        assert self.browser.stdin
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": params, **self.session}
        os.write(self.browser.stdin.fileno(), json.dumps(message).encode() + b"\0")

    def receive(self) -> dict:
        assert self.browser.stdout
        while b"\0" not in self.unread:
            received = os.read(self.browser.stdout.fileno(), 1 << 20)
            assert received, "the browser has quit"
            self.unread += received
        text, self.unread = self.unread.split(b"\0", 1)
        return json.loads(text)

    def call(self, method: str, **params: Any) -> dict:
        self.send(method, **params)
        while (message := self.receive()).get("id") != self.last_id:
            pass
        return message["result"]

    def value(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return reply.get("result", {}).get("value")

    def evaluate(self, expression: str) -> str:
        return json.dumps(self.value(expression))

    def await_page(self) -> None:
        while self.receive().get("method") != "Page.domContentEventFired":
            pass

    def open(self, url: str) -> str:
        self.send("Page.navigate", url=url)
        self.await_page()
        return self.read()

    def take(self, step: Step) -> None:
        element = f"document.querySelector({json.dumps(step.target.css)})"
        if step.verb == "fill":
            self.value(f"{element}.select()")
            self.call("Input.insertText", text=step.text)
        elif step.verb == "select":
            self.value(f"{element}.value = {json.dumps(step.text)}")
        elif step.verb == "press":
            key = {"key": step.text, "windowsVirtualKeyCode": 13}
            self.send("Input.dispatchKeyEvent", type="keyDown", text="\r", **key)
            self.call("Input.dispatchKeyEvent", type="keyUp", **key)
        else:
            place = "getBoundingClientRect().toJSON()"
            box = self.value(f"{element}.scrollIntoViewIfNeeded(), {element}.{place}")
            point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
            press = point | {"button": "left", "clickCount": 1}
            self.send("Input.dispatchMouseEvent", type="mouseMoved", **point)
            self.send("Input.dispatchMouseEvent", type="mousePressed", **press)
            self.call("Input.dispatchMouseEvent", type="mouseReleased", **press)
        if step.loads:
            self.await_page()

    def prepare(self, steps: list[Step], aim: str) -> Callable[[], str]:
        def take_steps() -> str:
            for step in steps:
                self.take(step)
            return self.read()

        return take_steps

    def read(self) -> str:
        return self.value("document.body.innerText")

    def close(self) -> None:
        self.send("Browser.close")
        self.browser.wait()
