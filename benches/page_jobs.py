"""Whole jobs on pages, written once for every contender.

In what is typed, shown or proved, `#` stands for the number of the sample, so that an
earlier one can't pass its check.
"""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Target:
    role: str
    name: str
    css: str
    nth: int | None = None
    # Words in its row, which tell it from its twins.
    near: str | None = None


@dataclass(frozen=True)
class Step:
    verb: Literal["fill", "click", "press", "select"]
    target: Target
    text: str = ""
    # How the address ends once the step has loaded another page.
    loads: str = ""

    def numbered(self, sample: str) -> "Step":
        return replace(self, text=self.text.replace("#", sample))


@dataclass(frozen=True)
class Job:
    name: str
    # How jev-bot aims. The others always use CSS, which is their quickest way.
    aim: Literal["number", "selector", "locator", "css"]
    app: str
    path: str
    steps: list[Step]
    # What the read at the end must show.
    shows: str
    # An expression that the page itself must find true afterwards.
    proof: str
    is_kept_back: bool = False


def field(name: str, css: str) -> Target:
    return Target("textbox", name, css)


def button(name: str, css: str) -> Target:
    return Target("button", name, css)


FORM = [
    Step("fill", field("Name", "[name=Name]"), "Ada#"),
    Step("fill", field("Email", "[name=Email]"), "ada#@example.com"),
    Step("fill", field("City", "[name=City]"), "Oslo"),
    Step("click", Target("checkbox", "Subscribe", "[name=Subscribe]")),
    Step("click", button("Submit", "form button")),
]
SUBMITTED = "submitted.join() == 'Ada#,ada#@example.com,Oslo,on'"

NEW_TODO = field("What needs to be done?", "#new-todo")
STORED_TODOS = "Object.values(localStorage).join()"


def add_todos(count: int) -> list[Step]:
    each = [
        (Step("fill", NEW_TODO, f"Task {n}-#"), Step("press", NEW_TODO, "Enter"))
        for n in range(count)
    ]
    return [step for steps in each for step in steps]


NEXT = Target("link", "next", "a[accesskey=N]", nth=0)
CHAPTERS = ["appetite", "interpreter", "introduction", "controlflow", "datastructures", "modules"]
ORDERS = [3, 120, 250, 380, 499]
USERS = range(10)
LOG_IN = [
    Step("fill", field("Username:", "#id_username"), "admin"),
    Step("fill", field("Password:", "#id_password"), "made-up-password"),
    Step("click", button("Log in", "[type=submit]"), loads="/admin/"),
]

JOBS = [
    Job("Fill an empty form", "number", "own", "/form", FORM, "Thanks, Ada#", SUBMITTED),
    Job("Refill a form", "selector", "own", "/filled", FORM, "Thanks, Ada#", SUBMITTED),
    Job("Refill it among 1,500 links", "selector", "own", "/portal", FORM, "Thanks, Ada#", SUBMITTED),
    Job(
        "Tick five of 500 rows", "locator", "own", "/orders",
        [Step("click", Target("checkbox", "", f"tr:nth-child({n}) input", near=f"Order {n}")) for n in ORDERS],
        "Order 499",
        f"[...document.querySelectorAll('input:checked')].map((it) => it.closest('tr').rowIndex + 1).join() == {ORDERS}.join()",
    ),
    Job(
        "TodoMVC in React: add eight", "selector", "own", "/react/index.html", add_todos(8), "Task 7-#",
        f"{STORED_TODOS}.match(/Task \\d-#\"/g).length == 8",
    ),
    Job(
        "Python's docs: follow six links", "selector", "libraries", "/docs/tutorial/index.html",
        [Step("click", NEXT, loads=f"/{chapter}.html") for chapter in CHAPTERS],
        "6. Modules",
        "location.pathname.endsWith('/modules.html')",
    ),
    Job(
        "Django admin: edit a user", "locator", "django", "/admin/auth/user/2/change/",
        [
            Step("fill", field("First name:", "#id_first_name"), "Ada#"),
            Step("fill", field("Last name:", "#id_last_name"), "Lovelace"),
            Step("fill", field("Email address:", "#id_email"), "ada#@example.com"),
            Step("click", button("Save", "[name=_save]"), loads="/auth/user/"),
        ],
        "changed successfully",
        "document.body.innerText.includes('ada#@example.com')",
    ),
    Job(
        "jQuery UI: set three widgets", "selector", "libraries", "/jquery-ui.html",
        [
            Step("fill", field("Seats", "#seats"), "1#"),
            Step("click", Target("checkbox", "News", "label:has(#news)")),
            Step("click", Target("tab", "Billing", "[href$=two]")),
        ],
        "Nothing is owed",
        "seats.value == '1#' && news.checked && two.checkVisibility()",
    ),
    Job(
        "TodoMVC in Backbone: add five, tick two", "css", "own", "/backbone/index.html",
        add_todos(5) + [Step("click", Target("checkbox", "", f"#todo-list li:nth-child({n}) .toggle")) for n in (2, 4)],
        "Task 4-#",
        f"{STORED_TODOS}.match(/Task [13]-#[^}}]*true/g).length == 2",
        is_kept_back=True,
    ),
    Job(
        "Datasette: filter a table", "selector", "datasette", "/books/ledger",
        [
            Step("select", Target("combobox", "", "[name=_filter_column]", nth=0), "name"),
            Step("fill", Target("textbox", "", "[name=_filter_value]", nth=0), "Entry 17"),
            Step("click", button("Apply", "[value=Apply]"), loads="name__exact=Entry+17"),
        ],
        "Entry 17",
        "document.querySelectorAll('tbody tr').length == 1",
        is_kept_back=True,
    ),
    Job(
        "Django admin: select ten users", "number", "django", "/admin/auth/user/",
        [
            Step("click", Target("checkbox", f"Select this object for an action - user{n:02}", f"tbody tr:nth-child({n + 2}) input"))
            for n in USERS
        ],
        "10 of 61 selected",
        "document.querySelectorAll('.action-select:checked').length == 10",
        is_kept_back=True,
    ),
    Job(
        "Django admin: search twice", "locator", "django", "/admin/auth/user/",
        [
            step
            for words in ("user1", "user42")
            for step in (
                Step("fill", field("Search", "#searchbar"), words),
                Step("click", button("Search", "[value=Search]"), loads=f"q={words}"),
            )
        ],
        "user42@example.com",
        "result_list.querySelectorAll('tbody tr').length == 1",
        is_kept_back=True,
    ),
]  # fmt: skip
