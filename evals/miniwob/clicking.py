"""Tasks that take only clicks and hovering."""

import re

from seeing import WAIT, Intent, Page, click, hover

from .listing import solves

SUBMIT = click("Submit", role="button")


@solves("click-test")
def the_button(_: Page) -> Intent:
    return click(role="button")


@solves("click-test-2", "click-test-transfer")
def named_button(page: Page) -> Intent:
    return click(page.words(r"button (\w+)"))


@solves("click-button", "unicode-test")
def quoted_button(page: Page) -> Intent:
    return click(page.quoted[0], role="button", any=True)


@solves("click-button-sequence")
def two_buttons(page: Page) -> Intent:
    return click("TWO" if page.did("ONE") else "ONE")


@solves("click-link")
def link(page: Page) -> Intent:
    return click(page.quoted[0], any=True)


@solves("click-dialog", "click-dialog-2")
def dialog(page: Page) -> Intent:
    return click({"x": "Close"}.get(page.quoted[0], page.quoted[0]), role="button")


@solves("click-widget")
def widget(page: Page) -> Intent:
    return click(role={"text": "textbox"}.get(page.quoted[0], page.quoted[0]), any=True)


@solves("focus-text", "focus-text-2")
def focus(page: Page) -> Intent:
    return click(role="textbox", place=int(page.words(r"the (\d?)") or 1))


@solves("click-tab")
def tab(page: Page) -> Intent:
    return click(page.words(r"(Tab #\d)"))


@solves("click-tab-2", "click-tab-2-easy", "click-tab-2-medium", "click-tab-2-hard")
@solves("click-collapsible-2", "click-collapsible-2-nodelay")
def link_in_some_section(page: Page) -> Intent:
    if found := page.click_if(page.quoted[0], role="clickable", any=True):
        return found
    closed = page.all(role="tab", state="collapsed")
    return click(next(it.label for it in closed if not page.did(f'tab "{it.label}"')), role="tab")


@solves("click-collapsible", "click-collapsible-nodelay")
def section(page: Page) -> Intent:
    return page.click_if(re.compile("^Section"), state="collapsed") or SUBMIT


@solves("click-menu")
def nested_menu(page: Page) -> Intent:
    *parents, last = page.words("Select (.*)").split(">")
    unopened = [name for name in parents if not page.did("HOVER", f'"{name}"')]
    if unopened:
        return hover(unopened[0], role="menuitem") if page.all(unopened[0]) else WAIT
    return page.click_if(last, role="menuitem") or WAIT


@solves("click-pie")
def pie_menu(page: Page) -> Intent:
    return (page.click_if(page.quoted[0]) or WAIT) if page.did("CLICK") else click("+")


@solves("navigate-tree")
def tree(page: Page) -> Intent:
    if found := page.click_if(page.quoted[0], any=True):
        return found
    folders = [it.near.split()[0] for it in page.all("hitarea")]
    return click("hitarea", near=next(it for it in folders if not page.did(f'near "{it}')))


@solves("find-greatest")
def greatest(page: Page) -> Intent:
    cards = [it.label for it in page.all(role="clickable")]
    return SUBMIT if page.recent else click(max(cards, key=int), any=True)


@solves("generate-number")
def generate(page: Page) -> Intent:
    def will_do(number: int) -> bool:
        if bound := re.search(r"(less|greater) than (\d+)", page.goal):
            return number < int(bound[2]) if bound[1] == "less" else number > int(bound[2])
        return number % 2 == ("odd" in page.goal)

    shown = page.lines[-3]
    return SUBMIT if shown.isdigit() and will_do(int(shown)) else click("Generate")


@solves("odd-or-even")
def parity(page: Page) -> Intent:
    left = page.all("Odd")[len(page.recent) :]
    return (
        click("Odd" if int(left[0].near) % 2 else "Even", place=left[0].place) if left else SUBMIT
    )
