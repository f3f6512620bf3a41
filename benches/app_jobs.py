"""Whole jobs in apps, written once for every contender."""

import contextlib
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from harness import SCRATCH, form

VALUES = {"Name": "Ada", "Email": "ada@example.com", "City": "Oslo"}
LETTER = "Dear Ada, the order has shipped."


@dataclass(frozen=True)
class Step:
    verb: Literal["fill", "click", "press"]
    # The control's label. An editor's one text area has none.
    label: str = ""
    text: str = ""


# An open app: its pid, and a test of its own record, which is given the read at the end.
Running = tuple[int, Callable[[str], bool]]


@dataclass(frozen=True)
class Job:
    name: str
    aim: Literal["number", "selector"]
    start: Callable[[], contextlib.AbstractContextManager[Running]]
    steps: list[Step]
    # These come first, and are not timed.
    before: tuple[Step, ...] = ()
    is_kept_back: bool = False


@contextlib.contextmanager
def running(*command: str | Path) -> Iterator[int]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process.pid
        finally:
            process.kill()


@contextlib.contextmanager
def sign_up(buttons: int = 0) -> Iterator[Running]:
    wanted = [VALUES | {"subscribe": True, "Password": ""}]
    with form(buttons) as (pid, submitted):
        yield pid, lambda read: submitted() == wanted and "Thanks, Ada" in read


@contextlib.contextmanager
def calculator(program: str, answer: str) -> Iterator[Running]:
    """Its display is its only record."""
    with running(program) as pid:
        yield pid, lambda read: answer in read


@contextlib.contextmanager
def editor(*command: str) -> Iterator[Running]:
    file = Path(tempfile.mkdtemp(dir=SCRATCH.name), "letter.txt")
    file.write_text("An old draft.")
    with running(*command, file) as pid:
        yield pid, lambda _: file.read_text().strip() == LETTER


def clicks(*labels: str) -> list[Step]:
    return [Step("click", label) for label in labels]


FORM = [Step("fill", name, text) for name, text in VALUES.items()] + clicks("Subscribe", "Submit")
OLD_VALUES = tuple(Step("fill", name, "old") for name in VALUES)
# A session's first move of the driver's cursor is free.
WARM_UP = tuple(clicks("Subscribe", "Subscribe"))
SUM = clicks("7", "8", "*", "9", "6", "=")

JOBS = [
    Job("Fill an empty form", "number", sign_up, FORM, WARM_UP),
    Job("Refill a form", "selector", sign_up, FORM, OLD_VALUES + WARM_UP),
    Job("Refill it among 160 controls", "selector", partial(sign_up, 140), FORM, OLD_VALUES + WARM_UP),
    Job("galculator: multiply", "selector", partial(calculator, "galculator", "7488"), SUM, tuple(clicks("C"))),
    Job(
        "Mousepad: rewrite a file", "selector", partial(editor, "mousepad", "--disable-server"),
        [Step("fill", text=LETTER), Step("press", text="ctrl+s")], is_kept_back=True,
    ),
    Job(
        "galculator: add", "number", partial(calculator, "galculator", "1443"),
        clicks("9", "8", "7", "+", "4", "5", "6", "="), tuple(clicks("C")), is_kept_back=True,
    ),
]  # fmt: skip
