"""Every task of the package: it has a solution, or a reason to be left out."""

from collections.abc import Callable

from oracle import Solution

# For each task: its solution, whether it asks for a commitment, and whether it has a secret.
SOLUTIONS: dict[str, tuple[Solution, bool, bool]] = {}

REASONS = {
    "It is told by colour, shape or a picture, which no text says.": """
        ascending-numbers click-menu-2 click-color click-shades click-shape count-shape count-sides drag-cube drag-shapes
        drag-shapes-2 drag-single-shape hover-shape identify-shape number-checkboxes tic-tac-toe
        use-colorwheel use-colorwheel-2 visual-addition""",
    "It needs a point or a distance, and no element marks it.": """
        bisect-angle circle-center click-pie-nodelay daily-calendar drag-circle draw-circle draw-line find-midpoint
        grid-coordinate hot-cold resize-textarea right-angle""",
    "It needs text that neither the goal nor the page has, and none is ever invented.": """
        enter-text-2 guess-number simple-algebra simple-arithmetic terminal text-transform""",
    "It is a race, or depends on timing.": """
        button-delay chase-circle moving-items simon-says stock-market""",
    "It needs a part of a text to be selected, which is not offered.": """
        highlight-text highlight-text-2 text-editor""",
    "It needs a sense of language, which the oracle has not. A model can do it.": """
        click-checkboxes-soft email-inbox-nl-turk""",
    "Some of its goals swap sender and recipient, so that doing as they say is judged wrong.": """
        email-inbox-forward-nl-turk""",
}
LEFT_OUT = {name: reason for reason, names in REASONS.items() for name in names.split()}


def solves(
    *names: str, commits: bool = False, has_secret: bool = False
) -> Callable[[Solution], Solution]:
    def register(solution: Solution) -> Solution:
        SOLUTIONS.update(dict.fromkeys(names, (solution, commits, has_secret)))
        return solution

    return register
