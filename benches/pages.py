"""Pages, and a scripted Jev with the real one's delay, on loopback."""

import contextlib
import json
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import ROOT, SCRATCH

WEB_APPS = ROOT / "tests/fixtures/webapps"
TODO_MVC = ROOT / "benches/node_modules/todomvc/examples"
FIVE_FIELDS = ["Name", "Email", "City", "Street", "Company"]


def form_page(names: list[str], old: str = "") -> str:
    fields = "".join(
        f"<p><label>{name} <input name={name} value='{old}'></label>" for name in names
    )
    return f"""<h1>Sign up</h1><form id=f>{fields}
    <p><label><input type=checkbox name=Subscribe> Subscribe</label><p><button>Submit</button></form>
    <p id=out>Not submitted</p><a href=/help>Help</a><script>
    f.onsubmit = (event) => {{
      event.preventDefault()
      window.submitted = [...new FormData(f).values()]
      navigator.sendBeacon('/report', JSON.stringify(Object.fromEntries(new FormData(f))))
      out.textContent = 'Thanks, ' + f.Name.value
    }}</script>"""


def order_row(number: int) -> str:
    cells = f"<td>Order {number}<td><b>{number * 7}</b> kg<td><input type=checkbox>"
    return f"<tr>{cells}<td><button><svg width=9 height=9></svg> Ship</button>"


LINKS = "<ul>" + "".join(f"<li><a href=/help?{n}>Link {n}</a>" for n in range(1, 1501))
PAGES = {
    "/filled": form_page(FIVE_FIELDS[:3], "old"),
    "/portal": form_page(FIVE_FIELDS[:3], "old") + LINKS,
    "/form": form_page(FIVE_FIELDS[:3]),
    "/five": form_page(FIVE_FIELDS),
    "/help": "<h1>Help</h1><p>Fill it in.</p>",
    "/links": LINKS,
    "/orders": "<textarea aria-label=Note></textarea><select aria-label=Size><option>S<option>L"
    + "</select><table>"
    + "".join(map(order_row, range(1, 501))),
    "/frames": "<iframe src=/form></iframe><iframe id=far></iframe>"
    + "<script>far.src = location.origin.replace('127.0.0.1', 'localhost') + '/five'</script>",
}


def decide(request: dict, one_field_at_a_time: bool) -> dict:
    """Fills each empty field with the value of its name, submits, and is then done."""
    elements = request["state"].get("elements", [])
    empty = [e["element"].split('"')[1] for e in elements if e.get("current_value") == ""]
    empty = empty[:1] if one_field_at_a_time else empty
    done = "Thanks" in json.dumps(request["state"])
    operation = "TYPE" if empty else "DONE" if done else "CLICK"
    answers = {}
    for name, question in request["questions"].items():
        if question["type"] == "noul":
            answers[name] = {"type": "noul", "noul": 0}
            continue
        choice = {"operation": operation, "verdict": "passed"}.get(name, "none")
        label = "Submit" if name == "click_target" else None
        if name.startswith("field_for"):
            label = question["instructions"]["question"]["value"]["name"]
        if label in [*empty, "Submit"]:
            options = question["criteria"].items()
            choice = next(key for key, option in options if f'"{label}"' in str(option))
        probabilities = {key: int(key == choice) for key in question["criteria"]}
        answers[name] = {"type": "choice", "choice": choice, "probabilities": probabilities}
    return answers


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Site"

    def respond(self, body: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def do_GET(self) -> None:
        if page := PAGES.get(self.path.split("?")[0]):
            return self.respond(f"<!doctype html><title>Bench</title>{page}")
        self.directory = str(TODO_MVC)
        super().do_GET()

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/report":
            self.server.reports.append(json.loads(body))
            return self.respond("")
        tokens = len(body) // 3
        self.server.requests += 1
        time.sleep(0.180 + 0.0075 * tokens / 1000)
        answers = decide(json.loads(body), self.server.one_field_at_a_time)
        self.respond(json.dumps({"answers": answers, "usage": {"input_tokens": tokens}}))

    def log_message(self, format: str, *args: object) -> None:
        pass


class Site(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.jev = {"TYPESAFE_API_KEY": "scripted-key", "TYPESAFE_BASE_URL": self.url}
        self.reports: list[dict] = []
        self.requests = 0
        self.one_field_at_a_time = False
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that quits resets its connections."""


@contextlib.contextmanager
def web_apps(*names: str, folder: Path | None = None) -> Iterator[dict[str, str]]:
    """Other people's software, by name and address."""
    data = folder or tempfile.mkdtemp(dir=SCRATCH.name)
    command = ["python3", "-B", WEB_APPS / "serve.py", data, *names]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdout
        yield json.loads(server.stdout.readline())
