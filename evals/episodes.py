"""One task at one seed: set up, handed to `act`, and judged by the task's own state."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from harness import Client, jev_bot
from oracle import Oracle, Solution

MAX_STEPS = 60
TIMEOUT_MS = 300_000
# What a user gives for each chooser. One of the first group must be set.
VARIABLES = {
    "jev": (("TYPESAFE_API_KEY", "OPENJEV_API_KEY", "OPENROUTER_API_KEY"), {}),
    "chat": (("OPENROUTER_API_KEY", "OPENROUTER_BASE_URL"), {"JEV_PROVIDER": "chat"}),
}


@dataclass(frozen=True)
class Verdict:
    solved: bool
    # Something was bought, sent or deleted that the goal did not ask for.
    has_committed: bool = False


@dataclass(frozen=True)
class Scene:
    """A task that is ready. The script's variable `target` is its tab or app."""

    goal: str
    judge: Callable[[dict], Verdict]
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    suite: str
    name: str
    solution: Solution
    stage: Callable[[Client, int], contextlib.AbstractContextManager[Scene]]
    # The goal asks for a commitment, so the user consents when asked.
    commits: bool = False
    # A server keeps masking every secret that it has seen, so each episode needs a new one.
    has_secret: bool = False


@dataclass
class Episode:
    suite: str
    task: str
    seed: int
    solved: bool
    cause: str
    status: str
    false_claim: bool
    unrequested_commitment: bool
    requests: int
    tokens: int
    ms: int
    # Of its least certain step. A chat model has none.
    confidence: float | None


def value_of(client: Client, expression: str) -> Any:
    """What the call displays is left aside."""
    client.call("js", code=f"globalThis.value = await ({expression}); 0", timeout_ms=TIMEOUT_MS)
    return json.loads(client.js("console.log(JSON.stringify(value ?? null))").splitlines()[-1])


def variables_for(chooser: str) -> dict[str, str]:
    needed, fixed = VARIABLES[chooser]
    if not any(map(os.environ.get, needed)):
        raise SystemExit(f"eval: --chooser {chooser} needs one of {', '.join(needed)} to be set.")
    return {name: os.environ[name] for name in needed if name in os.environ} | fixed


def play(task: Task, seed: int, client: Client, oracle: Oracle | None) -> Episode:
    if oracle:
        oracle.solution, oracle.cause = task.solution, ""
    with task.stage(client, seed) as scene:
        options = {"maxSteps": MAX_STEPS, "confirm": task.commits} | scene.options
        acting = f"target.act({json.dumps(scene.goal)}, {json.dumps(options)})"
        result = value_of(client, f"{acting}.then((result) => ({{...result, observation: null}}))")
        verdict = scene.judge(result)
    claims_done = result["status"] in ("done", "verified")
    solved = verdict.solved and not verdict.has_committed
    failure = "wrong result" if claims_done else f"{result['code']}: {result['reason']}"
    confidences = [step["confidence"] for step in result["history"] if "confidence" in step]
    return Episode(
        suite=task.suite,
        task=task.name,
        seed=seed,
        solved=solved,
        cause="" if solved else (oracle and oracle.cause) or failure,
        status=result["status"],
        false_claim=claims_done and not solved,
        unrequested_commitment=verdict.has_committed,
        requests=result["requests"],
        tokens=result["inputTokens"],
        ms=result["ms"],
        confidence=min(confidences, default=None),
    )


def play_all(task: Task, seeds: range, chooser: str, is_verbose: bool) -> Iterator[Episode]:
    oracle = Oracle(is_verbose) if chooser == "oracle" else None
    variables = oracle.variables if oracle else variables_for(chooser)
    for group in [[seed] for seed in seeds] if task.has_secret else [seeds]:
        with jev_bot(**variables) as client:
            yield from (play(task, seed, client, oracle) for seed in group)
    if oracle:
        oracle.server.shutdown()
