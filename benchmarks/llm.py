"""How close concurrent LLM calls come to the ideal time, against a slow server on this machine.

The plain loop only waits, so it is timed on a few words and extrapolated.
"""

import json
import multiprocessing
import os
import tempfile
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection
from unittest.mock import patch

from benchmarks.workload import Workload

WORDS, LOOPED_WORDS = 1000, 50
LATENCY = 0.2
CONCURRENCY = 32

_CHOICE = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "hammer, saw, knife"}}
_COMPLETION = json.dumps({"choices": [_CHOICE], "usage": {"prompt_tokens": 90, "completion_tokens": 6}}).encode()


class _SlowHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(LATENCY)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(_COMPLETION)))
        self.end_headers()
        self.wfile.write(_COMPLETION)

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 4 * CONCURRENCY


def _serve(port_out: Connection) -> None:
    server = _Server(("127.0.0.1", 0), _SlowHandler)
    port_out.send(server.server_port)
    server.serve_forever()


def _time_sfcw(url: str, words: list[str]) -> float:
    """Prompts, calls, the cache, parsing and scoring. A first word, not timed, pays for imports and indexes."""
    from sfcw import Predictor

    plain = {"kb": "starter", "scorer": "sfcw", "fallback": "none"}
    predictor = Predictor(**plain, backend="vllm", base_url=url, model="slow", concurrency=CONCURRENCY)
    predictor.predict("warm-up word")
    start = time.perf_counter()
    predictions = predictor.predict_many(words)
    seconds = time.perf_counter() - start
    assert predictor.usage.calls == len(words) + 1
    assert {(prediction.status, prediction.backend) for prediction in predictions} == {("predicted", "vllm")}
    return seconds


def _time_plain_loop(url: str, words: list[str]) -> float:
    import openai

    completions = openai.OpenAI(base_url=url, api_key="none").chat.completions
    start = time.perf_counter()
    for word in words:
        completions.create(model="slow", messages=[{"role": "user", "content": f"Give synonyms of {word}."}])
    return time.perf_counter() - start


def measure(workload: Workload) -> None:
    count = workload.size(WORDS)
    port_in, port_out = multiprocessing.Pipe(duplex=False)
    server = multiprocessing.Process(target=_serve, args=(port_out,), daemon=True)
    server.start()
    url, words = f"http://127.0.0.1:{port_in.recv()}/v1", [f"whacker{number}" for number in range(count)]
    try:
        # An empty home has no cached reply, and an empty mirror keeps downloads out of it.
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, SFCW_HOME=home, SFCW_MIRROR=home):
            ours = _time_sfcw(url, words)
        ideal = count * LATENCY / CONCURRENCY
        print(f"{count:,} words, {LATENCY * 1000:.0f} ms a call, {CONCURRENCY} at a time")
        print(f"sfcw: {ours:.2f} s, {ours / ideal:.2f} times the ideal of {ideal:.2f} s", flush=True)
        loop = _time_plain_loop(url, words[:LOOPED_WORDS]) * count / min(count, LOOPED_WORDS)
        print(f"a plain loop over the openai client: {loop:.1f} s; sfcw is {loop / ours:.1f} times faster")
    finally:
        server.terminate()
