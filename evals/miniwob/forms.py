"""Tasks that fill something in."""

import re
from datetime import datetime

from seeing import WAIT, Copied, Given, Intent, Like, Page, click

from .clicking import SUBMIT
from .listing import solves

FIELD = Like(role="textbox")


@solves("enter-text", "enter-text-dynamic")
def text(page: Page) -> Intent:
    return page.fill({FIELD: page.quoted[0]}) or SUBMIT


@solves("use-spinner")
def spinner(page: Page) -> Intent:
    return page.fill({FIELD: page.words(r"(-?\d+)")}) or SUBMIT


def date_in(page: Page) -> datetime:
    return datetime.strptime(page.words(r"(\d+/\d+/\d+)"), "%m/%d/%Y")


@solves("enter-date")
def date(page: Page) -> Intent:
    return page.fill({FIELD: f"{date_in(page):%Y-%m-%d}"}) or SUBMIT


@solves("enter-time")
def time(page: Page) -> Intent:
    wanted = datetime.strptime(page.words(r"(\d+:\d+ .M)"), "%I:%M %p")
    return page.fill({FIELD: f"{wanted:%H:%M}"}) or SUBMIT


def pick_date(page: Page) -> Intent | None:
    wanted = date_in(page)
    if page.all(state="read-only", value=f"{wanted:%m/%d/%Y}"):
        return None
    shown = re.search(r"([A-Z][a-z]+)\s(20\d\d)", page.text)
    if not shown:
        return click(state="read-only")
    month = datetime.strptime(" ".join(shown.groups()), "%B %Y")
    if month == wanted.replace(day=1):
        return click(str(wanted.day))
    return click("Prev" if month > wanted else "Next")


@solves("choose-date", "choose-date-easy", "choose-date-medium", "choose-date-nodelay")
def picker(page: Page) -> Intent:
    return pick_date(page) or SUBMIT


@solves("use-autocomplete", "use-autocomplete-nodelay")
def autocomplete(page: Page) -> Intent:
    start, end = [*page.quoted, ""][:2]
    fits = re.compile(f"^(?={re.escape(start)}).*{re.escape(end)}$")
    if page.did("CLICK"):
        return SUBMIT
    return page.fill({FIELD: start}) or page.click_if(fits, any=True) or WAIT


@solves("click-checkboxes", "click-checkboxes-large", "click-checkboxes-transfer", "click-option")
def boxes(page: Page) -> Intent:
    names = page.words("Select (.*) and click").split(", ")
    return page.fill({Like(name): True for name in names if name != "nothing"}) or SUBMIT


@solves("choose-list")
def drop_down(page: Page) -> Intent:
    return page.fill({Like(role="select"): page.words("Select (.*) from the")}) or SUBMIT


@solves("click-scroll-list")
def list_box(page: Page) -> Intent:
    entries = page.words("Select (.*) from the").split(", ")
    return page.fill({Like(role="select"): entries}) or SUBMIT


@solves("form-sequence-2")
def by_place(page: Page) -> Intent:
    radio, field = map(int, page.words(r"the (\d).* the (\d)"))
    fills = {
        Like(role="radio", place=radio): True,
        Like(role="textbox", place=field): page.quoted[0],
    }
    return page.fill(fills) or SUBMIT


@solves("form-sequence-3")
def drawn_drop_down(page: Page) -> Intent:
    entry = page.words("Choose (.*) from")
    if page.did("CLICK", f'"{entry}"'):
        return click(page.quoted[0], role="button")
    return page.click_if(entry, any=True) or click(re.compile("▾"))


@solves("multi-layouts", "multi-orderings")
def movie(page: Page) -> Intent:
    values = page.words(r"for (.*) movies directed by (.*) from year (\d+)")
    names = [re.compile(name) for name in ("Genre", "Director", "Year|Released")]
    fills = {Like(role="textbox", caption=name): it for name, it in zip(names, values, strict=True)}
    return page.fill(fills) or click(re.compile("^(Submit|Search|Go!)$"))


@solves("enter-password", has_secret=True)
def password_twice(page: Page) -> Intent:
    fields = (Like(role="password", place=place) for place in (1, 2))
    return page.fill(dict.fromkeys(fields, Given("password"))) or SUBMIT


@solves("login-user", "login-user-popup", has_secret=True)
def login(page: Page) -> Intent:
    fills = {FIELD: page.quoted[0], Like(role="password"): Given("password")}
    return page.click_if("Cancel") or page.fill(fills) or click(role="button")


@solves("copy-paste", "copy-paste-2")
def copy(page: Page) -> Intent:
    source = Like(role="textarea", place=int(page.words(r"the (\d?)\w* ?text ?area") or 1))
    return page.fill({FIELD: Copied(source)}) or SUBMIT


@solves("scroll-text")
def end_word(page: Page) -> Intent:
    word = -1 if "last" in page.goal else 1
    return page.fill({FIELD: Copied(Like(role="textarea"), word)}) or SUBMIT


@solves("find-word")
def nth_word(page: Page) -> Intent:
    word = -1 if "last" in page.goal else int(page.words(r"(\d+)"))
    return page.fill({FIELD: Copied(Like(page.lines[1]), word)}) or SUBMIT


def value_of(page: Page, name: str) -> Copied:
    row = next(line for line in page.lines if line.startswith(f"{name} | "))
    return Copied(Like(row.split(" | ")[1], near=row))


@solves("read-table")
def table(page: Page) -> Intent:
    return page.fill({FIELD: value_of(page, page.words("value of (.*) into"))}) or SUBMIT


@solves("read-table-2")
def table_twice(page: Page) -> Intent:
    captions = [field.near for field in page.all(role="textbox")]
    return page.fill({Like(near=it): value_of(page, it.rstrip(":")) for it in captions}) or SUBMIT
