"""Tasks that are small sites: mail, a feed, flights, a search engine and a menu."""

import re

from seeing import WAIT, Control, Intent, Like, Page, click

from .clicking import SUBMIT
from .forms import FIELD, pick_date
from .listing import solves

# Each way of asking for a forward names the sender after one of these, or with an apostrophe.
SENDER = r"(?:\b(?:by|from|of) ([A-Z][\w-]+)|([A-Z][\w-]+)(?:'s| sent| wrote| wants his))"


def starting(text: str) -> re.Pattern:
    return re.compile(f"^{re.escape(text)}( |$)")


@solves("email-inbox", "email-inbox-delete", "email-inbox-important", commits=True)
@solves("email-inbox-forward", "email-inbox-reply", "email-inbox-noscroll", commits=True)
@solves("email-inbox-star-reply", "email-inbox-forward-nl", commits=True)
def mail(page: Page) -> Intent:
    sender = next(filter(None, page.words(SENDER)))
    for icon in ("trash", "star"):
        if f"{icon} icon" in page.goal:
            return click(icon, near=starting(sender), any=True)
    is_reply = "reply to them" in page.goal
    if page.all("open search"):
        # A reply reaches the sender from any of their mails, but a forward could be of the wrong one.
        return click(starting(sender), any=is_reply)
    if not page.all(re.compile("send")):
        return click("Reply" if is_reply else "Forward")
    if is_reply:
        fills = {Like(role="textarea"): page.quoted[0]}
    else:
        # A capital at the start of a sentence marks a name only before one of these verbs.
        names = re.findall(r"(?<=[\w,] )[A-Z][a-z][\w-]*|^\S+(?= wants| is | needs)", page.goal)
        (recipient,) = {*names} - {sender}
        fills = {FIELD: recipient}
    return page.fill(fills) or click(re.compile("send"))


@solves("social-media", commits=True)
def one_post(page: Page) -> Intent:
    user, action = page.words(r"(@\w+)") + " ", page.quoted[0]
    if action in ("Reply", "Retweet", "Like"):
        return click(action.lower(), near=user, any=True)
    return page.click_if(starting(action)) or click("more", near=user, any=True)


@solves("social-media-all", "social-media-some", commits=True)
def posts(page: Page) -> Intent:
    icon, count, user = page.words(r'"(\w+)" button on (\w+) posts? by (@\w+)')
    theirs = page.all(re.compile(f"^{icon.lower()}"), near=user + " ")
    left = theirs[len(page.recent) : None if count == "all" else int(count)]
    return click(left[0].label, near=left[0].near, place=left[0].place) if left else SUBMIT


@solves("phone-book")
def contact(page: Page) -> Intent:
    name, kind = page.words(r"Find (\S+) .* their (\w+)")
    if name not in page.lines:
        return click(">")
    return click(re.compile({"phone": r"^\d+-\d+-\d+$", "email": "@", "address": r"^\d+ \w"}[kind]))


@solves("search-engine")
def search(page: Page) -> Intent:
    pages, place = divmod(int(page.words(r"(\d+)\w\w search")) - 1, 3)
    if not page.did('"Search"'):
        return page.fill({FIELD: page.quoted[0]}) or click("Search")
    if pages and not page.did(f'link "{pages + 1}"'):
        return click(str(pages + 1))
    result = page.all(re.compile("^[A-Z]"), role="link")[place]
    return click(result.label, role="link", place=result.place)


def best_ticket(page: Page) -> Intent:
    def minutes(ticket: Control) -> int:
        hours, rest = re.findall(rf"(\d+)h (\d+)m\W+{re.escape(ticket.label)}$", page.text, re.M)[
            ticket.place - 1
        ]
        return int(hours) * 60 + int(rest)

    def price(ticket: Control) -> int:
        return int(ticket.label.split("$")[1])

    measure = minutes if re.search("shortest|longest", page.goal) else price
    pick = max if re.search("longest|expensive", page.goal) else min
    best = pick(page.all(re.compile("^Book")), key=measure)
    return click(best.label, place=best.place)


solves("buy-ticket", commits=True)(best_ticket)


@solves("book-flight", "book-flight-nodelay", commits=True)
def flight(page: Page) -> Intent:
    if page.all(re.compile("^Book")):
        return best_ticket(page)
    for label, place in zip(("From:", "To:"), page.words("from: (.*) to: (.*) on "), strict=True):
        airport = re.compile(rf"\({place}\)$" if place.isupper() else f"^{re.escape(place)}.*\\)$")
        if not page.all(label, value=airport):
            field = Like(label, role="textbox")
            return page.fill({field: place}) or page.click_if(airport, any=True) or WAIT
    return pick_date(page) or click("Search")


@solves("order-food", commits=True)
def food(page: Page) -> Intent:
    if "one of each" in page.goal:
        dishes = [starting(dish) for dish in page.words("item: (.*)").split(", ")]
    else:
        count, kind = page.words(r"Order (\d+) items that \w+ (\S+?)\.?$")
        dishes = [re.compile(f" {kind} ")] * int(count)
    left = dishes[len(page.recent) :]
    return click("+", near=left[0], any=True) if left else click("Order!")
