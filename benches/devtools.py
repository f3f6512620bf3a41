"""The floor for the page form: its DevTools calls alone, with nothing checked or waited for."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import SCRATCH, environment
from peers import AS_ROOT, CHROMIUM, JevBot

FLAGS = """--headless --remote-debugging-pipe --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1280,900
    --disable-features=DeferRendererTasksAfterInput""".split()
NO_AUTOFILL = {"autofill": {"profile_enabled": False, "credit_card_enabled": False}}


class Floor(JevBot):
    name = "Floor: bare DevTools calls"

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

    def send(self, method: str, **params: Any) -> None:
        assert self.browser.stdin
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": params, **self.session}
        os.write(self.browser.stdin.fileno(), json.dumps(message).encode() + b"\0")

    def call(self, method: str, **params: Any) -> dict:
        assert self.browser.stdout
        self.send(method, **params)
        while True:
            while b"\0" not in self.unread:
                received = os.read(self.browser.stdout.fileno(), 1 << 20)
                assert received, "the browser has quit"
                self.unread += received
            text, self.unread = self.unread.split(b"\0", 1)
            if (message := json.loads(text)).get("id") == self.last_id:
                return message["result"]

    def evaluate(self, source: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=source, returnByValue=True)
        return reply["result"].get("value")

    def open(self, url: str) -> str:
        self.call("Page.navigate", url=url)
        time.sleep(0.1)
        return self.read()

    def ref(self, label: str, snapshot: str) -> str:
        return f"document.querySelector('[name={label}]') ?? document.querySelector('button')"

    def act(self, values: dict[str, str], clicks: list[str]) -> str:
        for field, text in values.items():
            self.evaluate(f"({field}).select()")
            self.call("Input.insertText", text=text)
        for control in clicks:
            box = self.evaluate(f"({control}).getBoundingClientRect().toJSON()")
            point = {"x": box["x"] + 5, "y": box["y"] + 5}
            press = point | {"button": "left", "clickCount": 1}
            self.send("Input.dispatchMouseEvent", type="mouseMoved", **point)
            self.send("Input.dispatchMouseEvent", type="mousePressed", **press)
            self.call("Input.dispatchMouseEvent", type="mouseReleased", **press)
        return self.read()

    def read(self) -> str:
        return self.evaluate("document.body.innerText")

    def close(self) -> None:
        self.send("Browser.close")
        self.browser.wait()
