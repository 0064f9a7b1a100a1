import json
import subprocess
import sys
import threading
import zipfile
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from support.processes import finish, start

from sfcw.errors import DataError
from sfcw.resources.downloads import Dataset, datasets

NAME, CONTENT = "some words.txt", b"word\n" * 100_000
FETCH = """import sys
from sfcw.resources.downloads import Dataset
print(Dataset("words", "", "", sys.argv[1], {sys.argv[2]: sys.argv[3]}).fetch()[0].stat().st_size)"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.paths.append(unquote(self.path))
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(server.body[:1000])
            server.halfway()
            self.wfile.write(server.body[1000:])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("SFCW_MIRROR")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.body, server.paths, server.halfway = 200, CONTENT, [], lambda: None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def words(server):
    return Dataset("words", "", "", f"{server.url}/origin", {NAME: sha256(CONTENT).hexdigest()})


@pytest.fixture
def pinned(words, monkeypatch):
    """Makes it the only data set that the command knows."""
    monkeypatch.setattr("sfcw.cli.data.datasets", lambda: {"words": words})


def fetch_in_a_process(words):
    return start("-c", FETCH, words.address, NAME, words.checksums[NAME])


def test_a_file_is_downloaded_once(server, words):
    assert words.state() == "missing"
    assert [file.read_bytes() for file in words.fetch()] == [CONTENT]
    assert words.fetch(offline=True) == words.files
    assert (words.state(), server.paths) == ("present", [f"/origin/{NAME}"])


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [(200, CONTENT[:5000], "cannot fetch"), (200, CONTENT.upper(), "wrong checksum"), (404, CONTENT, "HTTP 404")],
    ids=["interrupted", "corrupt", "absent"],
)
def test_a_failed_download_leaves_nothing_and_can_be_repeated(server, words, home, status, body, cause):
    server.status, server.body = status, body
    with pytest.raises(DataError, match=f"{cause}.*sfcw data fetch words"):
        words.fetch()
    assert list((home / "downloads").iterdir()) == []
    server.status, server.body = 200, CONTENT
    assert words.fetch()[0].read_bytes() == CONTENT


@pytest.mark.usefixtures("pinned")
def test_a_stalled_server_is_tried_again_only_when_asked(sfcw, server, words, monkeypatch):
    monkeypatch.setattr("sfcw.resources.downloads._TIMEOUT_SECONDS", 1)
    released = threading.Event()
    server.halfway = lambda: released.wait(60)
    for cause in ("stopped answering", "was not tried"):
        with pytest.raises(DataError, match=f"{cause}.*sfcw data fetch words"):
            words.fetch()
    released.set()
    assert (sfcw("data", "fetch", "words").status, words.state()) == (0, "present")


def test_a_killed_download_does_not_count_as_present(server, words):
    process = fetch_in_a_process(words)
    server.halfway = process.kill
    assert finish(process).returncode != 0
    assert (words.state(), len(server.paths)) == ("missing", 1)


def test_two_processes_download_together(server, words):
    server.halfway = threading.Barrier(2, timeout=60).wait
    processes = [fetch_in_a_process(words) for _ in range(2)]
    assert [finish(process).stdout for process in processes] == [f"{len(CONTENT)}\n"] * 2
    assert words.state() == "present"


def test_offline_opens_no_connection(server, words):
    with pytest.raises(DataError, match="offline"):
        words.fetch(offline=True)
    assert server.paths == []


def test_a_mirror_may_be_an_address_whose_password_stays_secret(server, words, monkeypatch):
    monkeypatch.setenv("SFCW_MIRROR", server.url.replace("//", "//me:hush@") + "/mirror/")
    server.status = 500
    with pytest.raises(DataError) as caught:
        words.fetch()
    assert "hush" not in str(caught.value)
    server.status = 200
    assert words.fetch()[0].read_bytes() == CONTENT
    assert server.paths == [f"/mirror/{NAME}"] * 2


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_mirror_may_be_a_folder_and_checksums_still_apply(server, words, tmp_path, monkeypatch, scheme):
    monkeypatch.setenv("SFCW_MIRROR", f"{scheme}{tmp_path}")
    (tmp_path / NAME).write_bytes(b"something else")
    with pytest.raises(DataError, match="wrong checksum"):
        words.fetch()
    (tmp_path / NAME).write_bytes(CONTENT)
    assert words.fetch(offline=True)[0].read_bytes() == CONTENT
    assert server.paths == []


def test_the_second_process_downloads_nothing_for_a_scorer_that_may_not_be_needed(server, monkeypatch):
    monkeypatch.setenv("SFCW_MIRROR", server.url)
    command = [sys.executable, "-m", "sfcw.bulk.indexing", "en", "senses", "scorer"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as second:
        assert "sfcw is offline" in second.stderr.read()
    assert server.paths == []


def test_an_archive_is_checked_by_its_members(tmp_path, monkeypatch):
    monkeypatch.setenv("SFCW_MIRROR", str(tmp_path))
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("member", CONTENT)
    dataset = Dataset("a", "", "", "", {"member": sha256(CONTENT).hexdigest()}, archive="a.zip")
    (file,) = dataset.fetch()
    whole, states = file.read_bytes(), set()
    for at in [*range(60), *range(len(whole) - 80, len(whole))]:
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        states.add(dataset.state())
    # Damage to a date or the like leaves the member whole; no damage may raise.
    assert states == {"present", "corrupt"}


@pytest.mark.usefixtures("pinned")
def test_the_command_fetches_verifies_repairs_and_removes(sfcw, words):
    def state():
        return json.loads(sfcw("data", "list", "--json").out)[0]["state"]

    assert (state(), sfcw("data", "verify").status, sfcw("data", "verify", "words").status) == ("missing", 0, 1)
    assert sfcw("data", "fetch", "--offline").status == 1
    assert (sfcw("data", "fetch", "words").status, state()) == (0, "present")
    words.files[0].write_bytes(b"damaged")
    outcome = sfcw("data", "verify")
    assert (outcome.status, outcome.err) == (1, "sfcw: words is corrupt; run `sfcw data fetch words`\n")
    assert (sfcw("data", "fetch").status, state()) == (0, "present")
    assert (sfcw("data", "remove").status, sfcw("data", "remove", "words", "typo").status, state()) == (2, 2, "present")
    assert (sfcw("data", "remove", "words").status, state()) == (0, "missing")


def test_removing_everything_spares_the_replies(sfcw, home):
    (home / "replies").mkdir()
    sfcw("predict", "dog", "--kb", "starter")
    assert list(home.glob("indexes/*.index"))
    assert sfcw("data", "remove", "--all").status == 0
    assert (list(home.glob("indexes/*.index")), (home / "replies").exists()) == ([], True)


def test_the_pinned_checksums_match_the_real_files(sfcw, real_data):
    assert sfcw("data", "fetch", *datasets()).status == 0
    assert sfcw("data").out.count("present") == len(datasets())
