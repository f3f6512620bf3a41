"""Start-up, the cost of a call, and idle memory."""

import time
from collections.abc import Callable
from pathlib import Path

from harness import DRIVER, Client, jev_bot, median, report, timed
from peers import PEERS, Peer


def start_ms(start: Callable[[], Peer]) -> float:
    peer = start()
    for client in vars(peer).values():
        if isinstance(client, Client):
            client.__exit__()
    return peer.client.start_ms


def driver_start_ms() -> float:
    with Client(DRIVER, "mcp") as client:
        return client.start_ms


def megabytes(pid: int, field: str) -> float:
    """Of this process and its children."""
    rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
    own = int(rollup.split(f"\n{field}:")[1].split()[0]) / 1024
    children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return own + sum(megabytes(int(child), field) for child in children.split())


def main() -> None:
    starts = {kind.name: median(9, lambda kind=kind: start_ms(kind)) for kind in PEERS}
    report("Start to `tools/list`", "ms", starts | {"cua-driver": median(9, driver_start_ms)})

    def after_reset() -> float:
        client.call("reset")
        return timed(lambda: client.js("0"))

    with jev_bot() as client:
        client.js("0")
        time.sleep(0.5)
        memory = [megabytes(client.process.pid, field) for field in ("Pss", "Rss")]
        print(
            f"\nIdle server and worker: {memory[0]:.1f} MB (PSS), {memory[1]:.1f} MB (RSS summed)"
        )
        print(f"Empty call: {median(500, lambda: timed(lambda: client.js('0'))):.2f} ms")
        print(f"First call after reset: {median(21, after_reset):.2f} ms")
        resetting = median(21, lambda: (client.js("0"), timed(lambda: client.call("reset")))[1])
        print(f"Reset itself: {resetting:.1f} ms")
