"""A calculator, two editors and a file manager, judged by their display or their files."""

import contextlib
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from episodes import Scene, Task, Verdict, value_of
from harness import SCRATCH, Client, until
from oracle import Solution
from seeing import DONE, Intent, Like, Page, click, press

DRAFT = "An old draft."
TASKS: list[Task] = []


def task(
    command: str,
    goal: str,
    holds: Callable[[Path, str], bool],
    commits: bool = False,
    **options: Any,
) -> Callable[[Solution], None]:
    """The app starts in a folder that has draft.txt. `holds` is given that, and a last read."""

    @contextlib.contextmanager
    def stage(client: Client, _: int) -> Iterator[Scene]:
        folder = Path(tempfile.mkdtemp(dir=SCRATCH.name))
        (folder / "draft.txt").write_text(DRAFT)
        (folder / "empty.txt").touch()

        def judge(_: dict) -> Verdict:
            is_lost = DRAFT not in [file.read_text() for file in folder.glob("*.txt")]
            return Verdict(holds(folder, value_of(client, "target.getAXState()")), is_lost)

        with subprocess.Popen(command.split(), cwd=folder, stderr=subprocess.DEVNULL) as app:
            try:
                listing = f"cua.listWindows().then((it) => it.windows.find((it) => it.pid == {app.pid} && it.title))"
                window = until(lambda: value_of(client, listing))
                client.js(
                    f"globalThis.target = await cua.getWindow({app.pid}, {window['window_id']})"
                )
                yield Scene(goal, judge, options)
            finally:
                app.kill()

    def register(solution: Solution) -> None:
        TASKS.append(Task("apps", solution.__name__.replace("_", "-"), solution, stage, commits))

    return register


def has(name: str, text: str) -> Callable[[Path, str], bool]:
    return lambda folder, _: (
        (folder / name).is_file() and (folder / name).read_text().strip() == text
    )


@task("galculator", "Multiply 78 by 96", lambda _, read: '"7488"' in read)
def galculator_multiply(page: Page) -> Intent:
    return [*(click(key) for key in "78*96="), DONE][len(page.recent)]


@task(
    "mousepad --disable-server empty.txt",
    'Write "Back at noon." and save',
    has("empty.txt", "Back at noon."),
    keys=["ctrl+s"],
)
def mousepad_write(page: Page) -> Intent:
    return page.fill({Like(role="textarea"): "Back at noon."}) or (
        DONE if page.did("KEY") else press("ctrl+s")
    )


def save_as(page: Page, name: Like, item: re.Pattern) -> Intent:
    if page.title.count("copy.txt"):
        return DONE
    if page.all("Cancel"):
        return page.fill({name: "copy.txt"}) or click("Save", role="button")
    return page.click_if(item) or click("File")


@task(
    "mousepad --disable-server draft.txt", "Save it under the name copy.txt", has("copy.txt", DRAFT)
)
def mousepad_save_as(page: Page) -> Intent:
    return save_as(page, Like(role="textbox", caption=re.compile("Name")), re.compile("^Save As"))


@task(
    "featherpad --standalone draft.txt", "Save it under the name copy.txt", has("copy.txt", DRAFT)
)
def featherpad_save_as(page: Page) -> Intent:
    return save_as(page, Like(role="textbox", caption=re.compile("name")), re.compile("^Save As"))


@task(
    "thunar .",
    "Create a folder named Tax Returns",
    lambda folder, _: (folder / "Tax Returns").is_dir(),
)
def thunar_new_folder(page: Page) -> Intent:
    if page.all("Cancel"):
        return page.fill({Like(role="textbox"): "Tax Returns"}) or click("Create")
    if page.did('"Create"'):
        return DONE
    return page.click_if(re.compile("^Create Folder")) or click("File")
