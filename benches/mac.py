"""The native form on the scripted Mac, with the driver's documented delays. It is a simulation."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from app_jobs import VALUES
from harness import BINARY, ROOT, SCRATCH, Client, report, side_by_side, timed
from native import RUNS

SCENE = {"apps": [], "windows": [], "nodes": [], "scale": 2, "replies": {}}


def sample(binary: str) -> float:
    scene = Path(tempfile.mkdtemp(dir=SCRATCH.name)) / "scene.json"
    scene.write_text(json.dumps(SCENE))
    driver = {"CUA_DRIVER_BIN": str(ROOT / "tests/fixtures/mac/driver.py"), "MAC_DELAYS": "1"}
    driver |= {"MAC_DRIVER_VERSION": "0.37.0", "MAC_SCENE": str(scene.parent)}
    with Client(binary, **driver) as client:
        client.js("let app = await cua.getApp('Form')")
        steps = [f"await app.setValue({n}, '{text}')" for n, text in enumerate(VALUES.values(), 1)]
        steps += ["await app.click(4)", "await app.click(5)", "await app.getAXState()"]
        ms = timed(lambda: client.js(";".join(steps)))
    nodes = json.loads(scene.read_text())["windows"][0]["nodes"]
    assert [node["value"] for node in nodes[1:5]] == [*VALUES.values(), "1"], nodes
    return ms


def main() -> None:
    """Any arguments are other builds to compare."""
    binaries = {"jev-bot": BINARY} | {path: path for path in sys.argv[1:]}
    samplers = {name: partial(sample, binary) for name, binary in binaries.items()}
    report("Native form on the scripted Mac (simulated)", "ms", side_by_side(RUNS, samplers))
