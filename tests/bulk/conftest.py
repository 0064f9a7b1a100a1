import csv
import json
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice, product
from pathlib import Path

import psutil
import pytest

import sfcw

STARTER = Path(sfcw.__file__).parent / "lexicon" / "data" / "starter.tsv"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def quick():
    """Options that need no download."""
    return ["--kb", "starter", "--backend", "none", "--scorer", "sfcw", "--fallback", "none"]


@pytest.fixture
def compounds():
    """Writes words.jsonl, with so many new words made of the starter lexicon's."""

    def write(count):
        with STARTER.open(encoding="utf-8") as starter:
            words = [row["word"] for row in csv.DictReader(starter, delimiter="\t") if row["word"].isascii()]
        pairs = enumerate(islice(product(words, repeat=2), count))
        rows = ({"id": number, "word": f"{second} {first}"} for number, (first, second) in pairs)
        Path("words.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return "words.jsonl"

    return write


@pytest.fixture
def treebank():
    """Writes text.conllu, with 400 sentences of three nouns, which is several chunks of work."""
    with STARTER.open(encoding="utf-8") as starter:
        words = [row["word"] for row in csv.DictReader(starter, delimiter="\t") if row["word"].isascii()]
    with Path("text.conllu").open("w", encoding="utf-8") as text:
        for nouns in islice(product(words, repeat=3), 400):
            tokens = [token for noun in nouns for token in ((noun, "NOUN"), ("." * 50, "PUNCT"))]
            text.writelines(f"{n}\t{form}\t{form}\t{tag}" + "\t_" * 6 + "\n" for n, (form, tag) in enumerate(tokens, 1))
            text.write("\n")
    return "text.conllu"


@pytest.fixture
def launch():
    """Starts `python -m MODULE ...` in a session of its own, and ends it and its children with the test."""
    started = []

    def start(module, *arguments, **settings):
        command = [sys.executable, "-m", module, *map(str, arguments)]
        settings = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True} | settings
        # A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
        settings.setdefault("preexec_fn", lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        started.append(psutil.Popen(command, **settings))
        return started[-1]

    yield start
    for process in started:
        with suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                member.kill()
        process.wait()
        if process.stderr:
            process.stderr.close()


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.01)

    return wait


@pytest.fixture
def wait_for_results(wait_until):
    """Waits until the run that writes this output is well under way."""

    def wait(process, output):
        journal = Path(f"{output}.unfinished", "results.jsonl")
        wait_until(lambda: process.poll() is not None or (journal.exists() and journal.stat().st_size > 200_000))
        assert process.poll() is None, process.stderr.read()

    return wait


@pytest.fixture
def provider():
    """A chat server on this machine. It fails on every prompt that holds one of the words in `failing`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"]
            server.prompts.append(prompt)
            reply = {"role": "assistant", "content": "PICK: 1" if "PICK" in prompt else "man, woman"}
            body = json.dumps({"choices": [{"index": 0, "message": reply, "finish_reason": "stop"}]}).encode()
            self.send_response(500 if any(word in prompt for word in server.failing) else 200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket.listen(64)
        server.prompts, server.failing = [], []
        server.options = [
            *("--kb", "starter", "--scorer", "sfcw", "--fallback", "none", "--retries", 0),
            *("--backend", "vllm", "--model", "any", "--base-url", f"http://127.0.0.1:{server.server_port}/v1"),
        ]
        Path("new-words").write_text("".join(f"qz{number:03}x\n" for number in range(100)))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
