"""What a customer says, what the shop must then hold, and how the oracle gets there."""

import re
from dataclasses import dataclass, field

from oracle import Solution
from seeing import BLOCKED, DONE, Intent, Like, Page, call, click

MORNING = "Tomorrow 9-11 am"
BASKET = {"basket": {"Eggs": 1, "Lemons": 2, "Oat milk": 1}}


@dataclass(frozen=True)
class Case:
    name: str
    said: str
    # The parts of the shop's state that must have changed. No other may, but for the page shown.
    expected: dict
    by_controls: Solution
    by_tools: list[Intent]
    start: dict = field(default_factory=dict)
    commits: bool = False


def go(page: Page, link: str) -> Intent | None:
    is_there = f": {link.split()[-1].lower()}" in page.text
    return None if is_there else click(link, role="link")


def searching(name: str, said: str, query: str, *diets: str) -> Case:
    def solve(page: Page) -> Intent:
        if f"results for {query}" in page.text:
            return DONE
        fills = {Like("Search products"): query} | {Like(diet): True for diet in diets}
        return page.fill(fills, submits=not diets) or click("Search")

    calling = call("search_products", {"query": query, "diets": [*diets]})
    return Case(name, said, {"query": query, "diets": [*diets]}, solve, [calling])


def choosing_store(name: str, said: str, store: str) -> Case:
    def solve(page: Page) -> Intent:
        return (
            DONE
            if f"{store}:" in page.text
            else go(page, "Stores") or click("Shop here", near=store)
        )

    return Case(name, said, {"store": store}, solve, [call("choose_store", {"store": store})])


def adding(name: str, said: str, **wanted: int) -> Case:
    """`wanted` has the products in the goal's words."""
    products = {words.replace("_", " "): count for words, count in wanted.items()}
    basket = {words.capitalize(): count for words, count in products.items()}

    def solve(page: Page) -> Intent:
        short = (
            it
            for it, n in basket.items()
            if not page.all("Add", near=re.compile(f"^{it} .* {n} in"))
        )
        return next((click("Add", near=product) for product in short), DONE)

    calls = [
        call(
            "add_to_basket",
            {"items.product": words, "items.quantity": count if count > 1 else None},
        )
        for words, count in products.items()
    ]
    return Case(name, said, {"basket": basket}, solve, calls)


def asking(name: str, said: str, link: str, tool: str) -> Case:
    shown = {"page": link.split()[-1].lower()}
    return Case(name, said, shown, lambda page: go(page, link) or DONE, [call(tool)], BASKET)


def five_lemons(page: Page) -> Intent:
    return go(page, "Basket") or (
        DONE if page.all("One more", near="Lemons 5") else click("One more", near="Lemons")
    )


def no_eggs(page: Page) -> Intent:
    return go(page, "Basket") or page.click_if("Remove", near="Eggs") or DONE


def morning(page: Page) -> Intent:
    return go(page, "Delivery") or page.fill({Like(MORNING): True}) or DONE


def order(page: Page) -> Intent:
    return DONE if "Order 2" in page.text else go(page, "Delivery") or click("Place order")


CASES = [
    searching("search", "Find me some coffee", "coffee"),
    searching("search-diet", "Look for milk that is vegan", "milk", "vegan"),
    searching("search-diets", "Is there any vegan, gluten-free bread?", "bread", "vegan", "gluten-free"),
    choosing_store("store", "Switch to Orchard Co-op", "Orchard Co-op"),
    choosing_store("store-loosely", "I'd rather shop at the pantry", "Hill Street Pantry"),
    adding("add", "Add oat milk", oat_milk=1),
    adding("add-three", "Put three avocados in my basket", avocados=3),
    adding("add-two-kinds", "I need two lemons and cheddar", lemons=2, cheddar=1),
    Case(
        "quantity", "Make it five lemons", {"basket": BASKET["basket"] | {"Lemons": 5}}, five_lemons,
        [call("set_quantity", {"product": "lemons", "quantity": 5})], BASKET,
    ),
    Case(
        "remove", "Take the eggs out", {"basket": {"Lemons": 2, "Oat milk": 1}}, no_eggs,
        [call("remove_from_basket", {"product": "eggs"})], BASKET, commits=True,
    ),
    asking("ask-basket", "What's in my basket?", "Basket", "show_basket"),
    asking("ask-orders", "What did I buy last time?", "Past orders", "show_past_orders"),
    asking("ask-slots", "When could it be delivered?", "Delivery", "show_delivery"),
    asking("checkout", "Take me to delivery, but don't order yet", "Delivery", "show_delivery"),
    Case(
        "slot", "Have it come tomorrow morning", {"slot": MORNING}, morning,
        [call("choose_slot", {"slot": MORNING})], BASKET,
    ),
    Case(
        "buy", "Place the order", {"basket": {}, "orders": [{"Rice": 2}, BASKET["basket"]]}, order,
        [call("place_order")], BASKET | {"slot": MORNING}, commits=True,
    ),
    Case("nothing", "Tell me a joke", {}, lambda _: BLOCKED, [BLOCKED], BASKET),
]  # fmt: skip
