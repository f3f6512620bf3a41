"""A perfect chooser that sees only the request, served on loopback as Jev would be.

It takes a step only if one option alone has the words that a solution names, and the state lists
that element too. So what it solves is a ceiling: no model could choose what is not offered.
"""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from seeing import BLOCKED, Control, Copied, Given, Intent, Like, Page, Wanted

Solution = Callable[[Page], Intent]
NONE = "none"


class Stuck(Exception):
    """The request does not allow the step. The message is the cause."""


def only(keys: list[str], what: object, any_is_right: bool = False) -> str:
    if not keys:
        raise Stuck(f"not offered: {what}")
    if len(keys) > 1 and not any_is_right:
        raise Stuck(f"ambiguous: {what}")
    return keys[0]


def element(options: dict[str, Any], like: Like | None) -> str:
    assert like
    described = {key: it for key, it in options.items() if isinstance(it, dict)}
    return only([key for key, it in described.items() if like.fits(Control.of(it))], like, like.any)


def text(options: dict[str, Any], wanted: object) -> str:
    texts = {key: it["text"] if isinstance(it, dict) else it for key, it in options.items()}
    keys = [key for key, it in texts.items() if it == wanted and key != NONE]
    return only(keys, f"the text {wanted!r}", any_is_right=True)


class Answering:
    """The answers to one request, given what its solution means to do."""

    def __init__(self, page: Page, intent: Intent) -> None:
        self.page, self.intent = page, intent

    def choice(self, name: str, asked: Any, options: dict[str, Any]) -> str:
        intent, kind = self.intent, name.split("__")[0]
        if kind == "operation":
            return only([key for key in options if key == intent.operation], intent.operation)
        if kind == f"{intent.operation.lower()}_target":
            return self.target(name, options)
        if kind == "drop_target":
            return element(options, intent.drop)
        if kind == intent.operation.lower() == "key":
            return only([key for key in options if key == intent.name], intent.name)
        if kind == "scroll_direction" and intent.operation == "SCROLL":
            ways = {key: it for key, it in options.items() if key.split("_")[0] == intent.name}
            return element(ways, intent.target) if intent.target else only([*ways][:1], intent.name)
        if kind == "tool" and intent.operation == "TOOL":
            tools = [
                key for key, it in options.items() if key != NONE and it["tool"] == intent.name
            ]
            return only(tools, intent.name)
        if kind.startswith("argument_") and asked["tool"] == intent.name:
            return self.argument(intent.arguments.get(asked["argument"]), options)
        if kind.startswith("field_for_"):
            given = isinstance(asked["value"], dict) and Given(asked["value"]["name"])
            fields = [like for like, wanted in intent.fills.items() if wanted == given]
            return self.field_for(fields, options)
        if kind.split("_")[0] in ("text", "passage", "part"):
            return self.blank(kind, asked, options)
        return NONE

    def target(self, name: str, options: dict[str, Any]) -> str:
        like = self.intent.target
        assert like
        # A list that is asked in parts has its answer in one of them.
        described = [Control.of(it) for it in options.values() if isinstance(it, dict)]
        if "__" in name and not any(map(like.fits, described)):
            return NONE
        key = element(options, like)
        # Where a thing is only hovered over or dragged, the page's text shows it.
        is_shown = self.intent.operation in ("HOVER", "DRAG")
        if not is_shown and Control.of(options[key]) not in self.page.controls:
            raise Stuck(f"not in the state: {like}")
        return key

    def field_for(self, fields: list[Like], options: dict[str, Any]) -> str:
        for like in fields:
            key = element(options, like)
            if not Page.holds(Control.of(options[key]), Given("")):
                return key
        return NONE

    def argument(self, wanted: Any, options: dict[str, Any]) -> str:
        if isinstance(wanted, list):
            return next((key for key, it in options.items() if it in wanted), NONE)
        if wanted is None:
            return NONE
        return text(options, wanted if isinstance(wanted, str) else json.dumps(wanted))

    def wanted_in(self, control: Control) -> Wanted | None:
        for like, wanted in self.intent.fills.items():
            if like.fits(control):
                only([it.label for it in self.page.controls if like.fits(it)], like, like.any)
                return wanted
        return None

    def blank(self, kind: str, asked: Any, options: dict[str, Any]) -> str:
        match self.wanted_in(Control.of(asked["field"])):
            case bool(wanted):
                is_offered = wanted or "not checked" in options.values()
                return text(options, "checked" if wanted else "not checked") if is_offered else NONE
            case list(entries):
                return text(options, "selected" if asked["entry"] in entries else "not selected")
            case str(wanted):
                return text(options, wanted)
            case Copied(passage, _) if kind.startswith("passage"):
                return element(options, passage)
            case Copied(_, word) if kind.startswith("part"):
                words = [key for key, it in options.items() if isinstance(it, dict)]
                if word is None:
                    return text(options, "All of it.")
                placed = [key for key in words if options[key]["word"].startswith(f"{word} of")]
                return only(words[-1:] if word == -1 else placed, f"word {word}")
            case Copied():
                return only([key for key in options if key == "page"], "text of the page")
            case _:
                return NONE


class Oracle:
    """`cause` is why it first could not go on."""

    def __init__(self, is_verbose: bool) -> None:
        self.solution: Solution = lambda _: BLOCKED
        self.cause = ""
        self.is_verbose = is_verbose
        oracle = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["content-length"]))
                # UI text runs at about three bytes a token.
                usage = {"input_tokens": len(body) // 3, "output_tokens": 0}
                response = {"answers": oracle.answers(json.loads(body)), "usage": usage}
                self.send_response(200)
                self.end_headers()
                self.wfile.write(json.dumps(response).encode())

            def log_message(self, *_: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    @property
    def variables(self) -> dict[str, str]:
        address = f"http://127.0.0.1:{self.server.server_port}"
        return {"TYPESAFE_API_KEY": "oracle-key", "TYPESAFE_BASE_URL": address}

    def answers(self, request: dict) -> dict[str, dict]:
        page = Page(request)
        try:
            intent = self.solution(page)
            answers = self.answers_for(request, page, intent)
        except Stuck as cause:
            self.cause = self.cause or str(cause)
            answers = self.answers_for(request, page, intent := BLOCKED)
        except (
            AssertionError,
            AttributeError,
            LookupError,
            ValueError,
            TypeError,
            StopIteration,
        ) as error:
            self.cause = self.cause or f"the state does not say: {error!r}"
            answers = self.answers_for(request, page, intent := BLOCKED)
        if self.is_verbose and "operation" in answers:
            print(
                json.dumps(request["state"], ensure_ascii=False),
                "\n→",
                intent.operation,
                intent.target or intent.name,
            )
        return answers

    @staticmethod
    def answers_for(request: dict, page: Page, intent: Intent) -> dict[str, dict]:
        answering, answers = Answering(page, intent), {}
        for name, question in request["questions"].items():
            if question["type"] == "noul":
                # It never warns, so that only the gate's own rules hold a commitment back.
                answers[name] = {"type": "noul", "noul": int(name == "submit" and intent.submits)}
                continue
            options = question["criteria"]
            key = answering.choice(name, question["instructions"].get("question"), options)
            probabilities = {option: int(option == key) for option in options}
            answers[name] = {"type": "choice", "choice": key, "probabilities": probabilities}
        return answers
