"""Models from a mirror of Hugging Face, which is a loopback server here."""

import shutil
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import close_session, constants, try_to_load_from_cache
from support.processes import run_sfcw

from sfcw.errors import DataError
from sfcw.resources.hub import model_file, model_location
from sfcw.resources.transfer import forget_stalls

MODEL, COMMIT, CONTENT = "someone/model", "a" * 40, bytes(range(256)) * 400


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._begin(200, len(CONTENT))

    def do_GET(self):
        server = self.server
        if "/resolve/" not in self.path:  # The library asks for things of its own too.
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.resumes else 0
        self._begin(206 if start else 200, len(CONTENT) - start)
        with suppress(OSError):
            self.wfile.write(CONTENT[start:][: next(server.cuts, None)])
        server.stall_in("body")

    def _begin(self, status, size):
        self.server.asked.append(self.command)
        self.server.stall_in(self.command)
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Length": size, "ETag": '"1"', **self.server.extra}.items():
                self.send_header(name, value)
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """It goes silent at the point that `stalls` names, and ends each body after the next number of bytes in `cuts`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, closing = f"http://127.0.0.1:{server.server_port}", threading.Event()
        server.asked, server.cuts, server.resumes, server.stalls = [], iter(()), True, None
        server.stall_in = lambda point: point == server.stalls and closing.wait()
        # The real hub names Xet's own servers too, which a mirror's user cannot reach.
        server.extra = {"X-Repo-Commit": COMMIT, "X-Xet-Hash": "1", "X-Xet-Refresh-Route": f"{server.url}/xet"}
        settings = {
            "ENDPOINT": server.url,
            "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": False,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        closing.set()
        server.shutdown()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1)
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 1)


def fetch(revision=None, file="onnx/model.onnx"):
    return Path(model_file(MODEL, file, revision, offline=False)).read_bytes()


@pytest.mark.parametrize("revision", [None, COMMIT])
def test_a_file_is_fetched_once_into_the_hubs_own_cache(hub, tmp_path, revision):
    assert fetch(revision) == fetch(revision) == CONTENT
    assert hub.asked == ["HEAD", "GET"]
    assert try_to_load_from_cache(MODEL, "onnx/model.onnx", tmp_path, revision)


@pytest.mark.parametrize(("resumes", "cuts"), [(True, [20_000] * 4), (False, [20_000])])
def test_a_broken_transfer_is_taken_up_again(hub, resumes, cuts):
    hub.resumes, hub.cuts = resumes, iter(cuts)
    assert fetch() == CONTENT


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("point", ["HEAD", "GET", "body"])
def test_a_silent_server_is_given_up_and_not_waited_for_again(hub, point):
    hub.stalls, hub.cuts = point, iter([0] if point == "body" else [])
    with pytest.raises(DataError, match=r"stopped answering.*HF_ENDPOINT"):
        fetch()
    asked, hub.stalls = list(hub.asked), None
    assert len(asked) == len(set(asked))
    with pytest.raises(DataError, match=r"was not tried.*sfcw data prepare"):
        fetch()
    assert hub.asked == asked
    forget_stalls()
    assert fetch() == CONTENT


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_private_authority_is_trusted_for_the_transfer_too(hub, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=mirror -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    hub.socket = context.wrap_socket(hub.socket, server_side=True)
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace("http:", "https:")
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    close_session()
    try:
        assert fetch() == CONTENT
    finally:
        close_session()


def test_a_sign_in_page_is_not_kept_as_the_model(hub, tmp_path):
    hub.extra = {}
    with pytest.raises(DataError, match="HF_ENDPOINT"):
        fetch(COMMIT)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("impatient")
def test_a_library_is_given_the_cached_folder_when_the_hub_is_silent(hub):
    fetch(file="config.json")
    assert model_location(MODEL, offline=False) == MODEL
    hub.stalls = "HEAD"
    assert model_location(MODEL, offline=False).endswith(COMMIT)
    with pytest.raises(DataError, match="HF_ENDPOINT"):
        model_location("someone/else", offline=False)


def test_predict_says_what_it_waits_for_and_answers_without_it(hub, home, tmp_path):
    (home / "settings.toml").write_text('[defaults]\nnotes = "none"\n')
    hub.stalls = "HEAD"
    variables = {"HF_ENDPOINT": hub.url, "HF_HUB_CACHE": tmp_path, "HF_HUB_ETAG_TIMEOUT": 1, "HF_HUB_OFFLINE": 0}
    done = run_sfcw("predict", "eye doctor", "--kb", "starter", "--json", **variables)
    assert (done.returncode, hub.asked) == (0, ["HEAD"]), done.stderr
    assert "from Hugging Face" in done.stderr
    assert done.stderr.count("HF_ENDPOINT") == 1
    assert "predicted without embeddings" in done.stdout
