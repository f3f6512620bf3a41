"""An MCP client, the recording form, and a stopwatch."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = str(ROOT / "target/release/jev-bot")
ON_MAC = sys.platform == "darwin"
MAC_DRIVER = "/Applications/CuaDriver.app/Contents/MacOS/cua-driver"
DRIVER = MAC_DRIVER if ON_MAC else str(ROOT / ".tools/cua-driver-0.37.0")
SCRATCH = tempfile.TemporaryDirectory(prefix="jev-bench-", ignore_cleanup_errors=True)


def environment(**extra: str) -> dict[str, str]:
    """No key of the user's, and no telemetry of anyone's."""
    inherited = {name: value for name, value in os.environ.items() if "API_KEY" not in name}
    return inherited | {
        "CUA_DRIVER_BIN": DRIVER,
        "CUA_DRIVER_RS_TELEMETRY_ENABLED": "false",
        "CUA_DRIVER_RS_UPDATE_CHECK": "false",
        "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1",
        "DO_NOT_TRACK": "1",
        "JEV_HEADLESS": "1",
        "JEV_PROFILE": tempfile.mkdtemp(dir=SCRATCH.name),
        **extra,
    }


class Client:
    """One server on stdio. `shown` counts the bytes that an agent would be given."""

    def __init__(self, *command: str, log: Any = subprocess.DEVNULL, **extra: str) -> None:
        variables = environment(**extra)
        started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=variables,
            cwd=SCRATCH.name,
        )
        self.last_id = 0
        identity = {"name": "bench", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": identity}
        instructions = self.request("initialize", hello).get("instructions", "")
        self.send({"method": "notifications/initialized"})
        tools = self.request("tools/list", {})["tools"]
        self.start_ms = (time.perf_counter() - started) * 1000
        self.shown = len((instructions + json.dumps(tools, separators=(",", ":"))).encode())

    def send(self, message: dict) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method: str, params: dict) -> dict:
        assert self.process.stdout
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        while (message := json.loads(self.process.stdout.readline())).get("id") != self.last_id:
            pass
        assert "result" in message, message
        return message["result"]

    def result(self, tool: str, /, **arguments: Any) -> dict:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return result

    def call(self, tool: str, /, **arguments: Any) -> str:
        blocks = self.result(tool, **arguments)["content"]
        text = "\n".join(block.get("text", "") for block in blocks)
        self.shown += len(text.encode())
        return text

    def js(self, code: str) -> str:
        return self.call("js", code=code, timeout_ms=60_000)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            self.process.terminate()


def jev_bot(**extra: Any) -> Client:
    return Client(BINARY, "--env-file", os.devnull, **extra)


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def median(runs: int, sample: Callable[[], float]) -> float:
    """After one run to warm up."""
    return statistics.median([sample() for _ in range(runs + 1)][1:])


def side_by_side(runs: int, samplers: dict[str, Callable[[], float]]) -> dict[str, float]:
    """Medians. They take turns, so that a machine whose speed drifts treats them alike."""
    rounds = [{name: sample() for name, sample in samplers.items()} for _ in range(runs + 1)]
    return {name: statistics.median(turn[name] for turn in rounds[1:]) for name in samplers}


def until(holds: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + 20
    while not (value := holds()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return value


def form_command() -> list[str]:
    if not ON_MAC:
        return ["/usr/bin/python3", str(ROOT / "tests/fixtures/form.py")]
    program = Path(SCRATCH.name, "TestForm")
    if not program.exists():
        subprocess.run(["swiftc", ROOT / "tests/fixtures/form.swift", "-o", program], check=True)
    return [str(program)]


@contextlib.contextmanager
def form(buttons: int = 0) -> Iterator[tuple[int, Callable[[], list[dict]]]]:
    """A new native form: its pid, and a function that gives what has been submitted."""
    with tempfile.NamedTemporaryFile("r", dir=SCRATCH.name) as file:
        record = Path(file.name)
        process = subprocess.Popen([*form_command(), file.name, str(buttons)])

        def submitted() -> list[dict]:
            events = map(json.loads, record.read_text().splitlines())
            return [event for event in events if event.pop("event") == "submit"]

        try:
            until(record.read_text)
            yield process.pid, submitted
        finally:
            process.terminate()
            process.wait()


def chosen(jobs: list) -> list:
    """JOBS=WORDS keeps the jobs whose name has the words, and JOBS=open those that may be profiled."""
    words = os.environ.get("JOBS", "")
    return [it for it in jobs if (not it.is_kept_back if words == "open" else words in it.name)]


def report(title: str, unit: str, figures: dict[str, float], ours: str = "jev-bot") -> None:
    print(f"\n### {title}\n\n| | {unit} | Ratio to {ours} |\n|---|---|---|")
    for name, figure in figures.items():
        print(f"| {name} | {figure:,.1f} | {figure / figures[ours]:.2f} |", flush=True)
