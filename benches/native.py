"""The native form, beside the driver's own server."""

import json
import time
from collections.abc import Callable
from functools import partial

from harness import DRIVER, Client, form, jev_bot, report, select_form, side_by_side, timed, until

VALUES = {"Name": "Ada", "Email": "ada@example.com", "City": "Oslo"}
RUNS = 5
# An agent thinks between its read and its input, so no read is still fresh.
THINKING_SECONDS = 1.2

Task = Callable[[], str]


def through_jev_bot(client: Client, pid: int) -> Task:
    client.js(select_form(pid))
    found = json.loads(client.js("JSON.stringify(await app.find({}))"))
    number = {e.get("label"): e["index"] for e in found if e["role"] != "AXStaticText"}
    client.js(f"await app.click({number['Subscribe']}); await app.click({number['Subscribe']})")
    fill = "".join(
        f"await app.setValue({number[name]}, '{text}');" for name, text in VALUES.items()
    )
    clicks = f"await app.click({number['Subscribe']}); await app.click({number['Submit']});"
    return lambda: client.js(f"{fill}{clicks} await app.getAXState()")


def driver_steps(client: Client, pid: int) -> tuple[dict, list[tuple[str, dict]]]:
    def find_window() -> dict | None:
        windows = client.result("list_windows", pid=pid)["structuredContent"]["windows"]
        return next((window for window in windows if window["title"] == "Test form"), None)

    window = {"pid": pid, "window_id": until(find_window)["window_id"]}
    state = client.result("get_window_state", **window, tree_format="elements")
    token = {e.get("label"): e["element_token"] for e in state["structuredContent"]["elements"]}
    for _ in range(2):
        client.call("click", **window, element_token=token["Subscribe"])
    steps = [("set_value", {"element_token": token[k], "value": v}) for k, v in VALUES.items()]
    steps += [("click", {"element_token": token[name]}) for name in ("Subscribe", "Submit")]
    return window, [(tool, window | arguments) for tool, arguments in steps]


def through_single_tools(client: Client, pid: int) -> Task:
    window, steps = driver_steps(client, pid)

    def task() -> str:
        for tool, arguments in steps:
            client.call(tool, **arguments)
        return client.call("get_window_state", **window, include_screenshot=False)

    return task


def through_run_steps(client: Client, pid: int) -> Task:
    window, steps = driver_steps(client, pid)
    listed = [{"tool": tool, "args": arguments} for tool, arguments in steps]
    observe = window | {"include_screenshot": False}
    return lambda: client.call("run_steps", steps=listed, observe=observe)


def through_run_script(client: Client, pid: int) -> Task:
    window, steps = driver_steps(client, pid)
    steps.append(("get_window_state", window | {"include_screenshot": False}))
    calls = [f"await cua.call('{tool}', {json.dumps(arguments)});" for tool, arguments in steps]
    script = f"{''.join(calls[:-1])} return {calls[-1]}"
    return lambda: client.call("run_script", script=script)


def sample(client: Client, prepare: Callable[[Client, int], Task]) -> float:
    """Preparing ticks and unticks the box, since a session's first cursor move is free."""
    with form() as (pid, submitted):
        task, seen = prepare(client, pid), []
        time.sleep(THINKING_SECONDS)
        ms = timed(lambda: seen.append(task()))
        assert submitted() == [VALUES | {"subscribe": True, "Password": ""}], submitted()
        assert "Thanks, Ada" in seen[0], seen
        return ms


def sample_new(start: Callable[[], Client], prepare: Callable[[Client, int], Task]) -> float:
    """A driver goes on drawing its cursor, which would slow down whoever came next."""
    with start() as client:
        return sample(client, prepare)


def default_driver() -> Client:
    return Client(DRIVER, "mcp")


def tuned_driver() -> Client:
    client = Client(DRIVER, "mcp", CUA_DRIVER_WINDOW_CHANGE_TIMEOUT_MS="0")
    client.call("set_agent_cursor_motion", glide_duration_ms=1, dwell_after_click_ms=0)
    return client


def main() -> None:
    contenders = {
        "jev-bot": (jev_bot, through_jev_bot),
        "cua-driver, single tools": (default_driver, through_single_tools),
        "cua-driver, `run_steps`": (default_driver, through_run_steps),
        "cua-driver, `run_script`": (default_driver, through_run_script),
        "floor: tuned driver calls, unchecked": (tuned_driver, through_single_tools),
    }
    samplers = {name: partial(sample_new, *how) for name, how in contenders.items()}
    report("Native form", "ms", side_by_side(RUNS, samplers))
