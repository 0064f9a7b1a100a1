"""A server on this machine that speaks OpenAI's chat API, and misbehaves on request."""

import gzip
import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

CUT = object()
"""Closes the connection in the middle of a response."""
DRIP = object()
"""Sends a space now and then, until the client hangs up."""


class Response(NamedTuple):
    status: int
    body: object
    headers: tuple = ()


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def word(self):
        return re.search("^(?:Word: |词语：)(.*)", self.prompt, re.MULTILINE)[1]

    @property
    def task(self):
        marks = {
            "review": "PICK",
            "entry": "JSON",
            "synonyms": "synonyms|同义",
            "hypernyms": "hypernyms|上位",
            "parts": "",
        }
        opening = self.prompt if "PICK" in self.prompt else self.prompt.partition("\n")[0]
        return next(task for task, mark in marks.items() if re.search(mark, opening))

    @property
    def keys(self):
        """Those that an entry is asked to have."""
        return re.findall(r'^"(\w+)"[:：]', self.prompt, re.MULTILINE)


def completion(content, finish="stop", tokens=50, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    usage = {"prompt_tokens": tokens, "completion_tokens": 5, "total_tokens": 55}
    return Response(200, {"id": "1", "object": "chat.completion", "model": "m", "choices": [choice], "usage": usage})


def failure(status, message="went wrong", kind="error", retry_after="0"):
    body = {"error": {"message": message, "type": kind, "code": kind}}
    return Response(status, body, (("Retry-After", retry_after),))


class Server(ThreadingHTTPServer):
    """`answer` takes a `Request`, and gives a reply's text, a `Response`, `CUT` or `DRIP`."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda request: "hammer, saw"
        self.requests = []
        self.closing, self.hung_up = threading.Event(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, json.loads(body or "{}"))
        self.server.requests.append(request)
        answer = self.server.answer(request)
        if answer is DRIP:
            return self._drip()
        response = answer if isinstance(answer, Response) else completion("lost" if answer is CUT else answer)
        is_page = isinstance(response.body, str)
        payload = (response.body if is_page else json.dumps(response.body)).encode()
        if ("Content-Encoding", "gzip") in response.headers:
            payload = gzip.compress(payload)
        self.send_response(response.status)
        kind = "text/html" if is_page else "application/json"
        for name, value in (("Content-Type", kind), ("Content-Length", len(payload)), *response.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload[:20] if answer is CUT else payload)
        self.close_connection = answer is CUT
        return None

    def _drip(self):
        self.send_response(200)
        self.send_header("Content-Length", 10**6)
        self.end_headers()
        try:
            while not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
        except ConnectionError:
            self.server.hung_up.set()
        self.close_connection = True

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass
