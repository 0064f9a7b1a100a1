"""Exports, old copies, other tables and a full disk cost a lexicon nothing."""

import shutil
import subprocess
import sys

import pytest
from support.importing import BARKS, DOG, FISH, HUMAN, TIMBER, TOOL, each_format, trees
from support.sheets import edit_rows
from support.wordnet import IDS

from sfcw import UserLexicon


@pytest.mark.parametrize("copy", ["old.csv", "bak/out.csv"])
def test_an_old_copy_of_a_table_brings_nothing_back(copy, batch, mine, tmp_path):
    out = edit_rows(batch(BARKS, TIMBER), {"kdml": FISH}, {"kdml": HUMAN})
    (tmp_path / "bak").mkdir()
    old = shutil.copy(out, tmp_path / copy)
    mine.import_table(out)
    mine.remove(mine.senses()[1].id)
    mine.import_table(edit_rows(out, {"kdml": "{fruit}"}))
    assert list(mine.import_table(old).left) == ["since replaced or removed in the lexicon"]
    assert trees(mine) == ["{fruit|水果}"]
    mine.import_table(shutil.copy(old, out))
    assert trees(mine) == ["{fruit|水果}"]


@pytest.mark.parametrize("names", [("ann", "bob"), ("ann/out", "bob/out"), ("own/out", "out")])
def test_a_table_replaces_no_other_tables_sense(batch, tmp_path, names):
    for folder in ("ann", "bob", "own"):
        (tmp_path / folder).mkdir()
    mine = UserLexicon(tmp_path / "own" / "mine.jsonl")
    for name, kdml in zip(names, (FISH, HUMAN), strict=True):
        mine.import_table(edit_rows(batch("dog", name=name), {"kdml": kdml}))
    assert trees(mine) == [FISH, HUMAN]
    assert tmp_path.name not in mine.file.read_text("utf-8")


@each_format
def test_an_exported_replacement_can_be_corrected(mine, tmp_path, ending):
    mine.add("dog", TOOL, "a pet", replaces=IDS["dog.n"])
    mine.export(out := tmp_path / f"export.{ending}")
    for kdml in (FISH, FISH, HUMAN):
        assert mine.import_table(edit_rows(out, {"kdml": kdml})).problems == []
        assert [(s.kdml, s.definition, s.replaces) for s in mine.senses()] == [(kdml, "a pet", IDS["dog.n"])]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "tsv", "xlsx", "parquet", "hownet"])
def test_an_export_loses_nothing(batch, mine, tmp_path, ending):
    mine.import_table(edit_rows(batch(BARKS | {"synonyms": "cur, mutt"}), {"kdml": FISH}))
    mine.add("dog", HUMAN, replaces=IDS["clamp.n"])
    mine.add("chien", DOG, "un animal", lang="fr")
    mine.add("hound", TOOL, synset=IDS["dog.n"], replaces=IDS["dog.n"])
    mine.export(out := tmp_path / f"export.{ending}")
    copy = UserLexicon(tmp_path / "copy.jsonl")
    copy.import_table(out)
    assert (copy.senses(), mine.import_table(out).added) == (mine.senses(), [])


FILLING = """
import resource, signal, sys
from sfcw.cli import main
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
sys.exit(main(["lexicon", *sys.argv[2:]]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("rows", [1, 100])
def test_an_import_that_fills_the_disk_changes_nothing(write, mine, rows):
    table = write(
        "own.csv", "word,definition,kdml", *(f"w{row},{'long ' * (1000 // rows)},{FISH}" for row in range(rows))
    )
    mine.add("saw", TOOL)
    before = mine.file.read_bytes()
    command = [sys.executable, "-B", "-c", FILLING, "2000", "import", table, "--lexicon", mine.file]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "too large" in done.stderr, mine.file.read_bytes()) == (1, True, before)
