"""Whole jobs in apps, beside the driver's own server and its bare calls."""

import json
import os
import time
from collections.abc import Callable
from functools import partial

from app_jobs import JOBS, Job, Step
from harness import DRIVER, ON_MAC, Client, chosen, jev_bot, side_by_side, timed, until

RUNS = int(os.environ.get("RUNS", 3))
# An agent thinks between its read and its input, so no read is still fresh.
THINKING_SECONDS = 1.2

Task = Callable[[], str]
Contender = Callable[[Client, int, list[Step], str], Task]


def through_jev_bot(client: Client, pid: int, steps: list[Step], aim: str) -> Task:
    client.js(f"""let found
        while (!(found = (await cua.listWindows({{emit: false}})).windows
            .find((w) => w.pid == {pid} && w.title && w.is_on_screen)));
        let app = await cua.getWindow(found.pid, found.window_id);""")

    def statement(step: Step) -> str:
        if step.verb == "press":
            return f"await app.pressKey('{step.text}');"
        target = json.dumps({"label": step.label} if step.label else {"role": "AXTextArea"})
        if aim == "number":
            target = client.js(
                f"(await app.find({target})).findLast((it) => it.role != 'AXStaticText').index"
            )
        if step.verb == "click":
            return f"await app.click({target});"
        return f"await app.setValue({target}, '{step.text}');"

    code = "".join(map(statement, steps))
    return lambda: client.js(f"{code} await app.getAXState()")


def driver_calls(
    client: Client, pid: int, steps: list[Step]
) -> tuple[dict, list[tuple[str, dict]]]:
    """The driver is always given tokens, from a read that is not timed."""

    def find_window() -> dict | None:
        windows = client.result("list_windows", pid=pid)["structuredContent"]["windows"]
        return next((it for it in windows if it["title"] and it["is_on_screen"]), None)

    window = {"pid": pid, "window_id": until(find_window)["window_id"]}
    reading = window | {"include_screenshot": False, "max_elements": 2000, "timeout_ms": 10_000}
    state = client.result("get_window_state", **reading, tree_format="elements")
    elements = state["structuredContent"]["elements"]

    def call(step: Step) -> tuple[str, dict]:
        if step.verb == "press":
            *modifiers, key = step.text.split("+")
            return "press_key", window | {
                "key": key,
                "modifiers": modifiers,
                "delivery_mode": "foreground",
            }
        term, wanted = ("label", step.label) if step.label else ("role", "text")
        token = next(it["element_token"] for it in elements if it.get(term) == wanted)
        target = window | {"element_token": token}
        return (
            ("click", target)
            if step.verb == "click"
            else ("set_value", target | {"value": step.text})
        )

    return reading, list(map(call, steps))


def through_single_tools(
    client: Client, pid: int, steps: list[Step], _: str, **clicking: str
) -> Task:
    reading, calls = driver_calls(client, pid, steps)

    def task() -> str:
        for tool, arguments in calls:
            client.call(tool, **arguments | (clicking if tool == "click" else {}))
        return client.call("get_window_state", **reading)

    return task


def through_run_steps(client: Client, pid: int, steps: list[Step], _: str) -> Task:
    reading, calls = driver_calls(client, pid, steps)
    listed = [{"tool": tool, "args": arguments} for tool, arguments in calls]
    return lambda: (
        client.call("run_steps", steps=listed) + client.call("get_window_state", **reading)
    )


def sample(job: Job, start: Callable[[], Client], contender: Contender) -> float:
    """Each has a new server: a driver goes on drawing its cursor, which would slow down the next."""
    with start() as client, job.start() as (pid, is_done):
        time.sleep(THINKING_SECONDS / 2)
        if job.before:
            contender(client, pid, list(job.before), "selector")()
        task, seen = contender(client, pid, job.steps, job.aim), []
        time.sleep(THINKING_SECONDS)
        ms = timed(lambda: seen.append(task()))
        assert is_done(seen[0]), (job.name, seen)
        return ms


def default_driver() -> Client:
    return Client(DRIVER, "mcp")


def tuned_driver() -> Client:
    client = Client(DRIVER, "mcp", CUA_DRIVER_WINDOW_CHANGE_TIMEOUT_MS="0")
    client.call("set_agent_cursor_motion", glide_duration_ms=1, dwell_after_click_ms=0)
    return client


def main() -> None:
    # On Linux, a click with the window in front is the quickest.
    clicking = {} if ON_MAC else {"delivery_mode": "foreground"}
    contenders = {
        "jev-bot": (jev_bot, through_jev_bot),
        "Driver, single tools": (default_driver, through_single_tools),
        "Driver, `run_steps`": (default_driver, through_run_steps),
        "Bare calls": (tuned_driver, partial(through_single_tools, **clicking)),
    }
    print(f"\n### Jobs in apps\n\n| ms | Aim | {' | '.join(contenders)} | Driver over ours |")
    print("|---" * (len(contenders) + 3) + "|")
    # A Mac has the forms, and not the Linux apps.
    for job in chosen(JOBS[:2] if ON_MAC else JOBS):
        samplers = {name: partial(sample, job, *how) for name, how in contenders.items()}
        ours, *theirs, _ = times = list(side_by_side(RUNS, samplers).values())
        name, cells = job.name + " †" * job.is_kept_back, " | ".join(f"{it:.0f}" for it in times)
        print(f"| {name} | {job.aim} | {cells} | {min(theirs) / ours:.2f} |", flush=True)
