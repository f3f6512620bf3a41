"""Acts as an MCP client of the server named as the argument, and multiplies 16 by 7."""

import json
import subprocess
import sys

ON_MAC = sys.platform == "darwin"
APP = "com.apple.calculator" if ON_MAC else "galculator"
# On macOS the keys' ids are the same in every language.
TERM = "id" if ON_MAC else "label"
KEYS = ["One", "Six", "Multiply", "Seven", "Equals"] if ON_MAC else ["1", "6", "*", "7", "="]

server = subprocess.Popen([sys.argv[1]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def send(**message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def request(method: str, **params: object) -> dict:
    assert server.stdout
    send(id=1, method=method, params=params)
    return json.loads(server.stdout.readline())["result"]


def js(code: str) -> None:
    result = request("tools/call", name="js", arguments={"code": code})
    print(f"\njs> {code}\n{result['content'][0]['text']}")
    if result.get("isError"):
        sys.exit(1)


identity = {"name": "demo", "version": "1"}
request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=identity)
send(method="notifications/initialized")
js(f"let app = await cua.getApp('{APP}')")
js(f"for (const key of {KEYS}) await app.click({{role: 'button', {TERM}: key}})")
js("let [display] = await app.waitFor({text: '112'}); await app.getAXState()")
js("`The calculator says 16 × 7 = ${display.value ?? display.label}`")
server.communicate()
