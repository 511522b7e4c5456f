"""A Responses API on loopback that plays a script, and objects to a step too many or too few.

with ScriptedModel() as model:
    model.script(calls(tool("small_talk", topic="greeting")), status(500))
    ...  # point OPENAI_BASE_URL at model.url
"""

import json
import threading
import time
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

USAGE = {
    "input_tokens": 1000,
    "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
    "output_tokens": 50,
    "output_tokens_details": {"reasoning_tokens": 0},
    "total_tokens": 1050,
}
LONGEST_WAIT = 60
_ids = count(1)


def raw_tool(name, arguments):
    number = next(_ids)
    item = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}", "status": "completed"}
    return item | {"name": name, "arguments": arguments}


def tool(name, /, **arguments):
    return raw_tool(name, json.dumps(arguments))


def change(field, quote, op="set", **rest):
    return {"op": op, "field": field, "quote": quote, **rest}


def searching(*changes):
    return tool("change_search", changes=list(changes))


def message(*parts):
    return {"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "status": "completed", "content": parts}


def response_body(items, **overrides):
    body = {"id": f"resp_{next(_ids)}", "object": "response", "created_at": 0, "model": "scripted-1"}
    return body | {"status": "completed", "output": items, "usage": USAGE} | overrides


# A step is a function of the exchange: it may read `exchange.body`, and answers with `exchange.send`.


def raw(content, code=200, content_type="application/json", headers=None):
    return lambda exchange: exchange.send(content.encode(), code, {"Content-Type": content_type} | (headers or {}))


def calls(*items, **overrides):
    return raw(json.dumps(response_body(items, **overrides)))


def says(text, **overrides):
    return calls(message({"type": "output_text", "text": text, "annotations": []}), **overrides)


def status(code, error_code=None, text="Scripted failure", headers=None):
    return raw(json.dumps({"error": {"message": text, "code": error_code}}), code, headers=headers)


def held(release, step):
    """Takes the step once the event is set."""

    def wait(exchange):
        release.wait(LONGEST_WAIT)
        step(exchange)

    return wait


def stall(exchange):
    """Says nothing until the client hangs up."""
    exchange.connection.settimeout(LONGEST_WAIT)
    exchange.close_connection = True
    exchange.rfile.read(1)
    exchange.server.hung_up.set()


def drip(exchange):
    """Sends a byte often enough to defeat any timeout on a single read."""
    exchange.send(b"", 200, {"Content-Length": "100000"})
    exchange.close_connection = True
    for _ in range(LONGEST_WAIT * 20):
        exchange.wfile.write(b" ")
        time.sleep(0.05)


class _Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = self.server.next_step(self)
        time.sleep(self.server.delay)
        step(self)

    def handle(self):
        with suppress(ConnectionError, TimeoutError):
            super().handle()

    def send(self, content, code, headers):
        self.send_response(code)
        for name, value in ({"Content-Length": str(len(content))} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_details):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """`otherwise` is a function from a request's body to a step, for requests that the script does not cover."""

    def __init__(self, otherwise=None, delay=0.0):
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.otherwise, self.delay = otherwise, delay
        self.requests, self.headers, self.faults = [], [], []
        self.asked, self.hung_up = threading.Event(), threading.Event()
        self._steps = deque()

    def script(self, *steps):
        self._steps.extend(steps)

    def next_step(self, exchange):
        self.requests.append(exchange.body)
        self.headers.append(exchange.headers)
        fault = _fault_in(exchange)
        try:
            step = self._steps.popleft()
        except IndexError:
            step = self.otherwise(exchange.body) if self.otherwise else None
        self.asked.set()
        if fault or step is None:
            self.faults.append(fault or f"Request {len(self.requests)} is not in the script")
            return status(400, text=self.faults[-1])
        return step

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, error_type, *_error):
        self.shutdown()
        self.server_close()
        if error_type is None:
            assert not self.faults, self.faults
            assert not self._steps, f"{len(self._steps)} scripted steps were not used"


def _fault_in(exchange):
    """What a real provider would reject."""
    if exchange.path != "/v1/responses":
        return f"Unknown path {exchange.path}"
    items = exchange.body["input"]
    made, answered = (
        [item["call_id"] for item in items if item.get("type") == kind]
        for kind in ("function_call", "function_call_output")
    )
    return "" if sorted(made) == sorted(answered) else f"The calls {made} have the results {answered}"
