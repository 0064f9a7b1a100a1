"""`sfcw notes`, against the loopback server, and `--notes` with what it writes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from llm.loopback import completion, failure

from sfcw import Predictor
from sfcw.errors import InputError
from sfcw.llm.records import Reply
from sfcw.llm.tasks.notes import NotesRequest, parse_notes
from sfcw.storage.folders import bundled_folder

BEAST, TOOL, HUMAN = "{beast|走兽}", "{tool|用具}", "{human|人}"
KB = f"word\tdefinition\tkdml\nmouse\ta small rodent\t{BEAST}\nmouse\ta pointing device\t{TOOL}\nperson\t\t{HUMAN}\n"
ADDED = "+|n|person|5|a shy person|胆小鬼|timid quiet|a timid ~"
HEADINGS = "format\tlang\tword\tsense\tpos\tkind\tshare\tgloss\ttranslations\tcues\tphrases\n"


def reply_to(request):
    if request.word != "mouse":
        return "-"
    device, rodent = (1, 2) if "1. a pointing" in request.prompt else (2, 1)
    return f"Here you are:\n{device}|70|click screen|wireless ~\n| {rodent}. | 25% | cheese trap | field ~ |\n{ADDED}"


@pytest.fixture(autouse=True)
def _own_knowledge(settings, server, tmp_path):
    (tmp_path / "kb.tsv").write_text(KB, "utf-8")
    (tmp_path / "words.txt").write_text("mouse\nqzx\nmouse\n")
    settings.update(kb=tmp_path / "kb.tsv")
    server.answer = reply_to


@pytest.fixture
def write_notes(sfcw, flags, tmp_path):
    return lambda name, *more: sfcw("notes", tmp_path / "words.txt", "-o", tmp_path / name, *flags, *more)


@pytest.fixture
def using(tmp_path):
    return lambda name, **more: Predictor(kb=tmp_path / "kb.tsv", scorer="sfcw", notes=str(tmp_path / name), **more)


@pytest.mark.parametrize("name", ["notes.tsv", "notes.csv", "notes.xlsx"])
def test_notes_order_the_senses_add_one_and_help_a_sentence(write_notes, using, server, name):
    assert (write_notes(name).status, len(server.requests)) == (0, 2)
    predictor = using(name)
    assert [sense.kdml for sense in predictor.predict("mouse").senses] == [TOOL, BEAST, HUMAN]
    assert predictor.predict("mouse", context="The field mouse took the cheese from the trap.").kdml == BEAST
    added = predictor.predict("mouse", "a shy person")
    assert (added.origin, predictor.predict("", sense=added.sense).definition_source) == ("predicted", name)


def test_a_recording_needs_no_backend(sfcw, write_notes, tmp_path):
    assert (write_notes("first.tsv").status, sfcw("cache", "export", tmp_path / "kept.jsonl").status) == (0, 0)
    flags = ["--kb", tmp_path / "kb.tsv", "--replay", tmp_path / "kept.jsonl"]
    assert sfcw("notes", tmp_path / "words.txt", "-o", tmp_path / "second.tsv", *flags).status == 0
    assert (tmp_path / "first.tsv").read_bytes() == (tmp_path / "second.tsv").read_bytes()


def test_shares_are_scaled_to_a_hundred():
    reply = Reply(text="+|n|tool|0.6|a small tool|\n+|n|person|0.2|a shy person|\n+|v|go|9|past form of mice|")
    assert [note.share for note in parse_notes(reply, NotesRequest("mouse", "en", []))] == [75, 25]


def test_a_long_reply_is_read_to_its_end():
    lines = [f"+|n|tool|1|tool number {number}||{'cue ' * 60}|" for number in range(100)]
    notes = parse_notes(Reply(text="\n".join(lines)), NotesRequest("set", "en", []))
    assert [note.gloss for note in notes] == [f"tool number {number}" for number in range(100)]


def test_a_reply_that_was_cut_short_is_named_and_its_whole_notes_are_kept(write_notes, server, tmp_path):
    server.answer = lambda request: completion(f"{ADDED}\n+|n|tool|5|a half-writ", finish="length")
    outcome, written = write_notes("notes.tsv"), (tmp_path / "notes.tsv").read_text()
    assert (outcome.status, "mouse: the reply was cut short" in outcome.err) == (1, True)
    assert ("a shy person" in written, "half" in written) == (True, False)


@pytest.mark.parametrize("text", ["", "+|n|to"])
def test_so_is_one_that_was_cut_before_its_first_note(write_notes, server, text):
    server.answer = lambda request: completion(text, finish="length")
    outcome = write_notes("notes.tsv")
    assert (outcome.status, "mouse: " in outcome.err, "token" in outcome.err) == (1, True, True)


def test_no_backend_hides_the_notes(write_notes, using):
    write_notes("notes.tsv")
    assert [sense.kdml for sense in using("notes.tsv", backend="none").predict("mouse").senses] == [BEAST, TOOL]


def test_a_second_run_is_served_from_the_cache(write_notes, server, tmp_path):
    assert (write_notes("first.tsv").status, write_notes("second.tsv").status, len(server.requests)) == (0, 0, 2)
    assert (tmp_path / "first.tsv").read_bytes() == (tmp_path / "second.tsv").read_bytes()


def test_a_dry_run_sends_and_writes_nothing(write_notes, server, tmp_path):
    assert write_notes("notes.tsv", "--dry-run").status == 0
    assert (server.requests, (tmp_path / "notes.tsv").exists()) == ([], False)


def test_a_failed_word_is_named_and_the_others_are_kept(write_notes, server, tmp_path):
    server.answer = lambda request: failure(400) if request.word == "qzx" else reply_to(request)
    outcome = write_notes("notes.tsv")
    assert (outcome.status, "qzx" in outcome.err, "a shy person" in (tmp_path / "notes.tsv").read_text()) == (
        1,
        True,
        True,
    )


def test_notes_need_an_llm_and_overwrite_nothing(sfcw, write_notes, server, tmp_path):
    assert "--backend" in sfcw("notes", tmp_path / "words.txt", "-o", tmp_path / "notes.tsv").err
    assert (write_notes("kb.tsv").status, server.requests) == (1, [])


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("1\ten\tmouse\t\tn\t\tmany\ta shy person\t\t\t", "share"),
        ("1\ten\tmouse\t\tn\t\t0.9\ta shy person\t\t\t", "whole"),
        ("1\ten\tmouse\t\tn\t\t5\t\t\t\t", "gloss"),
        ("2\ten\tmouse\t\tn\t\t5\ta shy person\t\t\t", "upgrade"),
    ],
)
def test_a_bad_note_is_refused_with_its_place(using, tmp_path, line, fault):
    (tmp_path / "notes.tsv").write_text(f"{HEADINGS}{line}\n")
    with pytest.raises(InputError, match=f"notes.tsv.*2.*{fault}"):
        using("notes.tsv").predict("mouse")


@given(st.text(st.sampled_from("12+|| n5%~,a\n"), max_size=80), st.booleans())
def test_any_reply_gives_only_whole_notes(text, is_cut):
    for note in parse_notes(Reply(text=text, truncated=is_cut), NotesRequest("word", "en", [])):
        assert (bool(note.gloss), bool(note.pos), 0 <= note.share <= 100) == (True, True, True)


@pytest.mark.parametrize("row", [{}, {"definition": "irritable because of hunger"}])
def test_a_note_does_not_displace_an_llms_fields(packaged_notes, row):
    predictor = Predictor(kb="starter", replay=bundled_folder("cache") / "demo.jsonl", explain=True)
    result = predictor.predict("hangry", **row)
    assert {field.backend for field in result.explanation.fields if field.kind == "synonym"} == {"demo"}


@pytest.mark.parametrize(
    ("noted", "synset", "warnings"),
    [
        ("bank\t:09213565n", "wn:09213565n", []),
        ("Bank\t:09213565n", "wn:08420278n", ["own.tsv has notes on 'Bank', which are not used for 'bank'"]),
        ("bank\t:02084071n", "wn:08420278n", ["own.tsv has a note on :02084071n, which is no sense of this word"]),
    ],
)
def test_a_note_that_is_not_used_is_named_and_leaves_the_packaged_ones(
    real_data, packaged_notes, tmp_path, noted, synset, warnings
):
    (file := tmp_path / "own.tsv").write_text(f"word\tsense\tshare\n{noted}\t100\n")
    result = Predictor(notes=str(file)).predict("bank")
    assert (result.synset, result.warnings) == (synset, warnings)


def test_a_packaged_gloss_is_not_credited_to_the_users_notes(real_data, packaged_notes, tmp_path):
    (file := tmp_path / "own.tsv").write_text("word\tsense\tshare\napple\t:12633994n\t20\n")
    result = Predictor(notes=str(file)).predict("Apple")
    assert result.warnings == ["the definition is from model-written notes"]
