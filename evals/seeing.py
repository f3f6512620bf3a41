"""A request as the oracle reads it, and the steps that it can mean to take.

Nothing here can reach a page. An element is named by its words, and never by its number.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

NAME = re.compile(r'(?:\[\d+\] (?P<role>[\w ]+) )?(?P<label>"(?:[^"\\]|\\.)*")')
Words = str | re.Pattern | None


@dataclass(frozen=True)
class Control:
    role: str
    label: str
    value: str
    state: str
    near: str
    group: str
    id: str
    # Among those with the same role and label, from 1.
    place: int

    @staticmethod
    def of(description: dict[str, str]) -> "Control":
        name = NAME.match(description.get("element") or description["the pane that shows"])
        assert name, description
        label = json.loads(name["label"])
        keys = ("current_value", "state", "near", "in", "id")
        parts = (description.get(key, "") for key in keys)
        place = int(description.get("place", "1").split()[0])
        return Control(name["role"] or "text", label, *parts, place)

    @property
    def caption(self) -> str:
        return self.label or self.near


@dataclass(frozen=True)
class Like:
    """The words that must single out one option. `near` is a part; the others are whole."""

    label: Words = None
    role: Words = None
    near: Words = None
    group: Words = None
    id: Words = None
    caption: Words = None
    state: Words = None
    value: Words = None
    place: int | None = None
    # Twins that fit are equally right.
    any: bool = False

    def fits(self, control: Control) -> bool:
        def holds(name: str) -> bool:
            wanted, text = getattr(self, name), getattr(control, name)
            if isinstance(wanted, re.Pattern):
                return bool(wanted.search(text))
            return wanted is None or (wanted in text if name == "near" else wanted == text)

        parts = ("label", "role", "near", "group", "id", "caption", "state", "value")
        return all(map(holds, parts)) and self.place in (None, control.place)

    def __str__(self) -> str:
        return " ".join(f"{key}={value!r}" for key, value in vars(self).items() if value)


@dataclass(frozen=True)
class Copied:
    """Text of the page: a whole passage, or the word at this place in it (-1 is the last)."""

    passage: Like
    word: int | None = None


@dataclass(frozen=True)
class Given:
    """The caller's value or secret of this name."""

    name: str


# A list is the entries of a multiple select.
Wanted = str | bool | list[str] | Copied | Given


@dataclass(frozen=True)
class Intent:
    operation: str
    target: Like | None = None
    drop: Like | None = None
    # A key, a direction or a tool.
    name: str = ""
    fills: dict[Like, Wanted] = field(default_factory=dict)
    arguments: dict[str, Any] = field(default_factory=dict)
    submits: bool = False


DONE, WAIT, BLOCKED = Intent("DONE"), Intent("WAIT"), Intent("BLOCKED")


def click(label: Words = None, **words: Any) -> Intent:
    return Intent("CLICK", Like(label, **words))


def hover(label: Words = None, **words: Any) -> Intent:
    return Intent("HOVER", Like(label, **words))


def drag(source: Like, destination: Like) -> Intent:
    return Intent("DRAG", source, destination)


def press(key: str) -> Intent:
    return Intent("KEY", name=key)


def scroll(direction: str, pane: Like | None = None) -> Intent:
    return Intent("SCROLL", pane, name=direction)


def call(tool: str, arguments: dict[str, Any] | None = None) -> Intent:
    return Intent("TOOL", name=tool, arguments=arguments or {})


class Page:
    """The goal and the state of one request."""

    def __init__(self, request: dict) -> None:
        state = request["state"]
        self.goal: str = next(iter(request["questions"].values()))["instructions"]["goal"]
        self.title: str = state["page"]["title"]
        self.url: str = state["page"].get("url", "")
        self.text: str = state["page"]["text"]
        self.lines = self.text.splitlines()
        self.controls = [Control.of(description) for description in state["elements"]]
        self.recent: list[dict[str, str]] = state["recent_actions"]

    def words(self, pattern: str) -> Any:
        """What the pattern's groups match in the goal: one text, or several."""
        found = re.search(pattern, self.goal)
        assert found, f"the goal does not fit {pattern}"
        return found.groups() if len(found.groups()) > 1 else found[1]

    @property
    def quoted(self) -> list[str]:
        return re.findall(r'"([^"]*)"', self.goal)

    def all(self, label: Words = None, **words: Any) -> list[Control]:
        return [control for control in self.controls if Like(label, **words).fits(control)]

    def click_if(self, label: Words = None, **words: Any) -> Intent | None:
        return click(label, **words) if self.all(label, **words) else None

    def did(self, *parts: str) -> int:
        """How many of the recent steps have all these words."""
        return sum(all(part in step["action"] for part in parts) for step in self.recent)

    def fill(self, fills: dict[Like, Wanted], submits: bool = False) -> Intent | None:
        """`None` once the state shows every one as it is wanted."""
        for like, wanted in fills.items():
            control = next(filter(like.fits, self.controls), None)
            if not control or not self.holds(control, wanted):
                role = control.role if control else ""
                kind = "CLICK" if isinstance(wanted, bool) else "TYPE"
                operation = "SELECT" if role in ("select", "list") else kind
                return Intent(operation, like, fills=fills, submits=submits)
        return None

    @staticmethod
    def holds(control: Control, wanted: Wanted) -> bool:
        match wanted:
            case bool():
                return (control.state == "checked") == wanted
            case str():
                return control.value == wanted
            case list():
                return set(control.value.split(", ")) == set(wanted)
            case _:
                return bool(control.value) or control.state == "filled"
