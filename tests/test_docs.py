"""The examples in the README and the docs run, and their links lead somewhere.

A page's `python` blocks share one namespace, and run in order with the `$ sfcw` lines of its `console` blocks, in an
empty folder and with no downloads. `<!-- not run -->` on the line before a block leaves it out. The tutorial, and the
README's blocks after `<!-- with the default data -->`, run with default settings, and must print what the page shows.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).resolve().parents[1]
RELEASES = ("8cdef8a", "8d3f7ec")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- (not run|with the default data) -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (sfcw(?:\\\n|.)*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TUTORIAL = ROOT / "docs" / "tutorial.md"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def released(*arguments):
    """Asks git about a release, and gives nothing where there is no history."""
    if not shutil.which("git"):
        return ""
    return subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8").stdout


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def run_examples(text, page, *, with_data=False):
    namespace = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        marker, language, code = block.groups()
        if marker == "not run" or (marker and not with_data):
            continue
        if language == "python":
            # The padding makes a traceback give the page's own line numbers.
            exec(compile("\n" * text.count("\n", 0, block.start(3)) + code, page, "exec"), namespace)
        for command, shown in COMMAND.findall(code) if language == "console" else ():
            done = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
            assert done.returncode == 0, f"{command}\n{done.stderr.decode()}"
            if with_data:
                assert_shows(done.stdout.decode() + done.stderr.decode(), shown)


def assert_shows(printed, shown):
    """Each line that is shown was printed, in that order. An ellipsis stands for anything."""
    lines = iter(printed.splitlines())
    for line in shown.splitlines():
        pattern = ".*".join(map(re.escape, line.split("…")))
        assert line == "…" or any(re.fullmatch(pattern, each) for each in lines), f"{line}\nis not in\n{printed}"


@pytest.mark.parametrize("page", [page for page in PAGES if page != TUTORIAL], ids=lambda page: page.name)
def test_the_examples_run(page, empty_folder):
    run_examples(page.read_text("utf-8"), page)


@pytest.mark.parametrize("page", [ROOT / "README.md", TUTORIAL], ids=lambda page: page.name)
def test_the_first_pages_show_what_the_defaults_print(page, real_data, minilm, home, empty_folder):
    if page == TUTORIAL:
        pytest.importorskip("en_core_web_sm")
    (home / "settings.toml").unlink()
    run_examples(page.read_text("utf-8"), page, with_data=True)


@pytest.mark.parametrize(
    ("release", "name"),
    [
        (release, name)
        for release in RELEASES
        for name in ["README.md", *re.findall(r".*md", released("ls-tree", "--name-only", release, "docs/"))]
    ],
)
def test_earlier_releases_examples_run_unchanged(release, name, empty_folder):
    if not (text := released("show", f"{release}:{name}")):
        pytest.skip(f"needs commit {release} in git's history")
    run_examples(text, name)


@each_page
def test_the_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|(?:src|href)=")(?!\w+:)([^)"\s]+)', re.sub("`[^`]*`", "", prose(page)))
    for target in targets:
        name, _, anchor = unquote(target).partition("#")
        file = page.parent / name if name else page
        assert file.exists(), target
        assert not anchor or file.suffix != ".md" or anchor in anchors(file), target
