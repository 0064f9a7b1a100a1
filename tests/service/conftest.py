"""A real server on loopback, and a chat provider beside it whose replies a test can hold back. Also a real Chromium."""

import json
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn
from llm.loopback import Server, failure
from playwright.sync_api import expect, sync_playwright

from sfcw import Predictor
from sfcw.service import create_app

QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)


@contextmanager
def services():
    """Starts a service on the starter lexicon, and gives a client of it. Other keywords are `create_app`'s."""
    with ExitStack() as stack:

        def start(options=None, **settings):
            predictor = Predictor(**{"kb": "starter", "scorer": "sfcw", "fallback": "none"} | (options or {}))
            app = create_app(predictor, **settings)
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5))
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            return stack.enter_context(httpx.Client(base_url=address, timeout=60, trust_env=False))

        yield start


@pytest.fixture
def serve():
    with services() as start:
        yield start


@pytest.fixture(scope="module")
def shared_client(request, tmp_path_factory):
    """One service for a module's tests. It knows the module's `SENSES` and the starter lexicon, and offers `fusion`."""
    folder = tmp_path_factory.mktemp("shared")
    (file := folder / "knowledge.jsonl").write_text("\n".join(map(json.dumps, request.module.SENSES)))
    with services() as start:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SFCW_HOME", str(folder))
            patch.setenv("SFCW_MIRROR", str(tmp_path_factory.mktemp("empty-mirror")))
            client = start({"kb": [file, "starter"], "vectors": "none", "notes": "none"}, scorers=["fusion"])
        yield client


@pytest.fixture
def client(serve):
    return serve()


class Provider(Server):
    """Answers any prompt with `reply`. That for the word `sluggish` waits for `release`."""

    key = "sk-test-0123456789abcdef"

    def __init__(self):
        super().__init__()
        self.answer, self.status, self.reply = self._answer, 200, "doctor, physician, nurse, dentist, apple, quack"
        self.waiting, self.release = threading.Event(), threading.Event()
        self.options = {"backend": "openai", "model": "test", "base_url": self.url}

    def _answer(self, request):
        if request.word == "sluggish":
            self.waiting.set()
            self.release.wait(60)
        return self.reply if self.status == 200 else failure(self.status, f"Incorrect API key provided: {self.key}")


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", Provider.key)
    server = Provider()
    yield server
    server.release.set()
    server.close()


@pytest.fixture
def knowledge(tmp_path):
    """Writes a knowledge base of these rows."""

    def write(rows):
        file = tmp_path / "knowledge.jsonl"
        file.write_text("\n".join(map(json.dumps, rows)))
        return file

    return write


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def visit(browser, serve):
    """Opens a page of a client's service. No script may fail, and nothing may be loaded from elsewhere."""
    contexts, faults = [], []

    def open_page(client, path="/", **options):
        address = str(client.base_url)
        contexts.append(browser.new_context(base_url=address, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith((address, "data:", "blob:")) or faults.append(sent.url))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
