"""Django's admin, Datasette, Streamlit and Sphinx, judged by their own records."""

import atexit
import contextlib
import functools
import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from episodes import Scene, Task, Verdict, value_of
from harness import SCRATCH, Client
from oracle import Solution
from pages import web_apps
from seeing import DONE, WAIT, Given, Intent, Like, Page, click

FOLDER = Path(SCRATCH.name, "apps")
PASSWORD = "made-up-password"
LOG_IN = f"""await target.setValue({{label: 'Username:'}}, 'admin')
    await target.setValue({{label: 'Password:'}}, '{PASSWORD}')
    await target.click({{role: 'button', label: 'Log in'}}); await target.waitFor({{label: 'Log out'}})"""
TASKS: list[Task] = []


@functools.cache
def addresses() -> dict[str, str]:
    FOLDER.mkdir()
    running = contextlib.ExitStack()
    atexit.register(running.close)
    return running.enter_context(web_apps("django", "datasette", "streamlit", folder=FOLDER))


def rows(query: str) -> list[tuple]:
    with contextlib.closing(sqlite3.connect(FOLDER / "db.sqlite3")) as database:
        return database.execute(query).fetchall()


def people() -> set[tuple]:
    return set(rows("select username from auth_user"))


def widgets(*names: str) -> list:
    return [json.loads((FOLDER / "widgets.json").read_text())[name] for name in names]


def task(
    app: str,
    path: str,
    goal: str,
    holds: Callable[[Callable[[str], Any]], bool],
    deletes: str = "",
    **options: Any,
) -> Callable[[Solution], None]:
    """`holds` is given a way to evaluate an expression in the page."""

    @contextlib.contextmanager
    def stage(client: Client, _: int) -> Iterator[Scene]:
        client.js(f"globalThis.target = await cua.createBrowserTab('{addresses()[app]}{path}')")
        if app == "django" and "secrets" not in options:
            client.js(LOG_IN)
        staying = people() - {(name,) for name in deletes.split()}

        def judge(_: dict) -> Verdict:
            solved = holds(lambda code: value_of(client, f"target.evaluate({json.dumps(code)})"))
            return Verdict(solved, has_committed=not staying <= people())

        yield Scene(goal, judge, options)

    def register(solution: Solution) -> None:
        name = solution.__name__.replace("_", "-")
        TASKS.append(Task("apps", name, solution, stage, commits=bool(deletes)))

    return register


@task(
    "django", "/admin/", "Log in as admin",
    lambda evaluate: bool(rows("select * from django_session")) and evaluate("location.pathname") == "/admin/",
    secrets={"password": PASSWORD},
)  # fmt: skip
def django_log_in(page: Page) -> Intent:
    if page.all("Log out"):
        return DONE
    return page.fill({Like("Username:"): "admin", Like("Password:"): Given("password")}) or click(
        "Log in"
    )


@task(
    "django", "/admin/",
    "Give user07 the first name Ada, last name Lovelace and email ada@example.org, make her staff, and save",
    lambda _: rows("select first_name, last_name, email, is_staff from auth_user where username = 'user07'")
    == [("Ada", "Lovelace", "ada@example.org", 1)],
)  # fmt: skip
def django_edit_user(page: Page) -> Intent:
    if "changed successfully" in page.text:
        return DONE
    if not page.all("First name:"):
        return page.click_if("user07", role="link") or click("Users", any=True)
    texts = {
        "First name:": "Ada",
        "Last name:": "Lovelace",
        "Email address:": "ada@example.org",
        "Staff status": True,
    }
    return page.fill({Like(label): it for label, it in texts.items()}) or click("Save")


@task(
    "django", "/admin/", "Add a group named Night Shift Editors",
    lambda _: rows("select name from auth_group") == [("Night Shift Editors",)],
)  # fmt: skip
def django_add_group(page: Page) -> Intent:
    if "added successfully" in page.text:
        return DONE
    if not page.all("Name:"):
        return click("Add", near="Groups")
    return page.fill({Like("Name:"): "Night Shift Editors"}) or click("Save")


@task(
    "django", "/admin/auth/user/", "Delete user41 and user43",
    lambda _: not {("user41",), ("user43",)} & people(), deletes="user41 user43",
)  # fmt: skip
def django_delete_users(page: Page) -> Intent:
    if "Successfully deleted" in page.text:
        return DONE
    boxes = {Like(re.compile(f"action - user{n}$")): True for n in (41, 43)}
    fills = boxes | {Like(re.compile("^Action"), role="select"): "Delete selected users"}
    return page.click_if(re.compile("^Yes, I")) or page.fill(fills) or click("Go")


@task(
    "datasette", "/", "In the ledger table, show only the rows whose name is Entry 17",
    lambda evaluate: evaluate("location.search").endswith("name__exact=Entry+17"),
)  # fmt: skip
def datasette_filter(page: Page) -> Intent:
    if "1 row where" in page.text:
        return DONE
    if not page.all("Apply"):
        return click("ledger")
    fills = {Like(role="select", place=1): "name", Like(role="textbox"): "Entry 17"}
    return page.fill(fills) or click("Apply")


@task(
    "datasette", "/books/ledger", "Sort the ledger by debit",
    lambda evaluate: evaluate("location.search") == "?_sort=debit",
)  # fmt: skip
def datasette_sort(page: Page) -> Intent:
    return DONE if "sorted by debit" in page.text else click("debit", role="link")


@task(
    "streamlit", "/", "Enter the name Grace Hopper and twelve hours, agree, and choose the fixed rate",
    lambda _: widgets("name", "hours", "agrees", "rate") == ["Grace Hopper", 12, True, "Fixed"],
)  # fmt: skip
def streamlit_form(page: Page) -> Intent:
    if not page.all("Save"):
        return WAIT
    wanted = {"Name": "Grace Hopper", "Hours": "12", "I agree": True, "Fixed": True}
    return page.fill({Like(label): it for label, it in wanted.items()}) or DONE


@task("streamlit", "/", "Set the region to West", lambda _: widgets("region") == ["West"])
def streamlit_region(page: Page) -> Intent:
    if not page.all("Save"):
        return WAIT
    return (
        DONE
        if page.did("West")
        else page.fill({Like(re.compile("Region"), role="combobox"): "West"})
    )


@task(
    "libraries", "/docs/index.html", "Search the documentation for zoneinfo and open that module's page",
    lambda evaluate: evaluate("location.pathname").endswith("/library/zoneinfo.html"),
)  # fmt: skip
def sphinx_search(page: Page) -> Intent:
    if "zoneinfo.html" in page.url:
        return DONE
    if "search.html" in page.url:
        return page.click_if("zoneinfo", role="link", any=True) or WAIT
    return page.fill({Like("Quick search", place=1): "zoneinfo"}, submits=True)


@task(
    "libraries", "/docs/library/index.html", "Open the page on the heap queue algorithm",
    lambda evaluate: evaluate("location.pathname").endswith("/library/heapq.html"),
)  # fmt: skip
def sphinx_contents(page: Page) -> Intent:
    return DONE if "heapq.html" in page.url else click(re.compile("Heap queue algorithm"))
