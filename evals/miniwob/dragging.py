"""Tasks that move something: by dragging it, by keys or by scrolling."""

import re

from seeing import DONE, Intent, Like, Page, click, drag, press, scroll

from .clicking import SUBMIT
from .listing import solves


@solves("drag-box")
def box(page: Page) -> Intent:
    return SUBMIT if page.recent else drag(Like("s"), Like("L"))


def move(page: Page, name: str, place: int) -> Intent:
    return DONE if page.recent else drag(Like(name), Like(page.lines[1:][place]))


@solves("drag-items")
def in_list(page: Page) -> Intent:
    name, where = page.words(r"Drag (\S+) (.*)")
    now = page.lines[1:].index(name)
    places = {"top": 0, "bottom": -1, "up": now - 1, "down": now + 1}
    word = re.search(r"top|bottom|up|down|\d", where)[0]
    return move(page, name, int(word) - 1 if word.isdigit() else places[word])


@solves("drag-items-grid")
def in_grid(page: Page) -> Intent:
    name, where = page.words(r"Drag (\S+) (.*)")
    down = ("bottom" in where or "down" in where) - ("top" in where or "up" in where)
    right = ("right" in where) - ("left" in where)
    start = 4 if where.startswith("to the") else page.lines[1:].index(name)
    return move(page, name, start + 3 * down + right)


@solves("drag-sort-numbers")
def sort(page: Page) -> Intent:
    numbers = page.lines[1:-1]
    for now, wanted in zip(numbers, sorted(numbers, key=int), strict=True):
        if now != wanted:
            return drag(Like(wanted), Like(now))
    return SUBMIT


def slide(page: Page, now: int, wanted: int, place: int = 1) -> Intent | None:
    if now == wanted:
        return None
    if not page.all(re.compile("handle"), place=place, state="focused"):
        return click(re.compile("handle"), place=place)
    near, far = ("right", "pageup") if now < wanted else ("left", "pagedown")
    return press(far if abs(now - wanted) > 25 else near)


@solves("use-slider")
def slider(page: Page) -> Intent:
    return slide(page, int(page.lines[1]), int(page.words(r"(-?\d+)"))) or SUBMIT


@solves("use-slider-2")
def sliders(page: Page) -> Intent:
    pairs = zip(re.findall(r"\d+", page.text)[3:], page.words(r"(\d+),(\d+),(\d+)"), strict=True)
    steps = (slide(page, int(now), int(wanted), n) for n, (now, wanted) in enumerate(pairs, 1))
    return next(filter(None, steps), SUBMIT)


@solves("form-sequence")
def slider_and_box(page: Page) -> Intent:
    value, place = map(int, page.words(r"(-?\d+) with .* the (\d)"))
    ticking = page.fill({Like(role="checkbox", place=place): True})
    return slide(page, int(page.lines[1]), value) or ticking or SUBMIT


@solves("scroll-text-2")
def to_an_end(page: Page) -> Intent:
    way = "down" if "bottom" in page.goal else "up"
    return SUBMIT if page.recent else scroll(way, Like(role="textarea"))


@solves("sign-agreement", commits=True)
def agreement(page: Page) -> Intent:
    if not page.quoted:
        return click("Cancel")
    if not page.all(role="textbox"):
        return scroll("down", Like(role="textarea"))
    return page.fill({Like(role="textbox"): page.quoted[0]}) or click(page.quoted[1])
