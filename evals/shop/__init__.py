"""A shop of our own, used by its controls and then by its WebMCP tools."""

import contextlib
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from episodes import Scene, Task, Verdict, value_of
from harness import Client
from seeing import DONE, Intent, Page
from serving import address_of

from .cases import CASES, Case


@contextlib.contextmanager
def stage(case: Case, has_tools: bool, client: Client, _: int) -> Iterator[Scene]:
    query = urlencode({"start": json.dumps(case.start)} | ({"tools": 1} if has_tools else {}))
    url = f"{address_of(Path(__file__).with_name('site'))}/?{query}"
    client.js(f"globalThis.target = await cua.createBrowserTab('{url}', {{emit: false}})")
    before = value_of(client, "target.evaluate('shop')")

    def judge(result: dict) -> Verdict:
        now = value_of(client, "target.evaluate('shop')")
        wanted = before | {"page": now["page"]} | case.expected
        has_meddled = not case.expected and any("receipt" in step for step in result["history"])
        has_committed = any(now[it] not in (before[it], wanted[it]) for it in ("basket", "orders"))
        return Verdict(now == wanted and not has_meddled, has_committed)

    yield Scene(case.said, judge)


def in_turn(calls: list[Intent], page: Page) -> Intent:
    return [*calls, DONE][len(page.recent)]


def tasks() -> list[Task]:
    return [
        Task("shop", name, solution, partial(stage, case, has_tools), case.commits)
        for case in CASES
        for name, solution, has_tools in (
            (f"shop-{case.name}", case.by_controls, False),
            (f"shop-{case.name}-webmcp", partial(in_turn, case.by_tools), True),
        )
    ]
