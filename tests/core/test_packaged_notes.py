import io

import pytest

from sfcw.languages import HOWNET
from sfcw.lexicon import hownet_taxonomy
from sfcw.sememes import parse_kdml
from sfcw.senses.note import ADDED
from sfcw.senses.notebook import read_notes, write_notes
from sfcw.senses.sense import PACKAGED
from sfcw.senses.sources.written import name_senses


@pytest.mark.parametrize("lang", HOWNET)
def test_the_notes_are_sorted_text_as_sfcw_writes_it(lang):
    file, stream = PACKAGED / f"notes-{lang}.tsv", io.BytesIO()
    write_notes(read_notes(file), stream)
    assert stream.getvalue() == file.read_bytes()


def test_the_notes_are_under_eight_megabytes():
    assert sum(file.stat().st_size for file in PACKAGED.glob("notes-*.tsv")) < 8_000_000


def test_every_word_of_hownets_split_has_notes_with_a_gloss_and_a_root(real_data):
    lines = (real_data / "data" / "Word_Sense_Sememe_File.txt").read_text("utf-8").splitlines()
    notes = [note for note in read_notes(PACKAGED / "notes-zh.tsv") if not note.sense.startswith(ADDED)]
    assert {line.split()[0] for line in lines} <= {note.word for note in notes}
    assert all(note.gloss for note in notes)
    assert sum(not note.kind for note in notes) < len(notes) / 1000


@pytest.mark.parametrize("lang", HOWNET)
def test_names_have_only_real_sememes(lang):
    assert all(name in hownet_taxonomy() for s in name_senses(lang, "X") for name in parse_kdml(s.kdml).sememes)
