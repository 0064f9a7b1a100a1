"""Which of an imported table's cells are the user's, and which are only sfcw's own answers."""

import pytest
from support.importing import BARKS, DOG, FISH, HUMAN, TIMBER, TOOL, each_format, trees
from support.sheets import edit_rows
from support.wordnet import IDS

from sfcw import UserLexicon
from sfcw.tables import writer_for


@each_format
def test_a_definition_that_was_typed_over_is_kept(batch, mine, ending):
    mine.import_table(edit_rows(batch("dog", ending=ending), {"kdml": HUMAN, "definition": "a scoundrel"}))
    assert [(sense.definition, sense.replaces) for sense in mine.senses()] == [("a scoundrel", None)]


@pytest.mark.parametrize("column", ["reviewed,yes", "confidence,high", "alternatives,x", "ranking,2", "filled,Ann"])
def test_a_table_of_ones_own_may_have_a_column_that_results_have(write, mine, column):
    heading, value = column.split(",")
    mine.import_table(write("own.csv", f"word,kdml,{heading}", f"qzxv,{TOOL},{value}"))
    assert trees(mine) == [TOOL]


@pytest.mark.parametrize("last", ["sememes", "original_kdml"])
def test_a_result_that_was_cut_down_gives_neither_guess_nor_gloss(batch, mine, last):
    out = batch("dog", "clamp", {"word": "hound", "definition": "a scoundrel"})
    mine.import_table(edit_rows(out, {"kdml": FISH}, {}, {"kdml": HUMAN}, only=["word", "definition", "kdml", last]))
    assert [(s.kdml, s.definition, s.replaces) for s in mine.senses()] == [
        (FISH, None, None),
        (HUMAN, "a scoundrel", None),
    ]


@pytest.mark.parametrize("source", ["dictionary", "notes"])
def test_a_cut_down_result_does_not_make_any_gloss_the_users(real_data, packaged_notes, plain, tmp_path, source):
    word, out = {"dictionary": "躺平", "notes": "doomscrolling"}[source], tmp_path / "out.csv"
    result = plain().predict(word)
    assert result.definition
    assert not result.synset
    with out.open("wb") as stream:
        writer_for(out)([result], stream)
    mine = UserLexicon(tmp_path / "mine.jsonl")
    mine.import_table(edit_rows(out, {"kdml": FISH}, only=["word", "definition", "kdml", "original_kdml"]))
    assert [(sense.kdml, sense.definition) for sense in mine.senses()] == [(FISH, None)]


def test_a_result_with_none_of_sfcws_own_columns_gives_only_what_was_edited_or_marked(batch, mine):
    out = batch("dog", "clamp", "hound")
    report = mine.import_table(edit_rows(out, {"kdml": FISH}, only=["word", "definition", "pos", "kdml"]))
    assert ([(s.kdml, s.definition, s.pos) for s in mine.senses()], len(report.left)) == ([(FISH, None, None)], 1)
    mine.import_table(edit_rows(out, {}, {"accept": "x"}))
    assert trees(mine) == [FISH, TOOL]


@each_format
@pytest.mark.parametrize("second", ["csv", "jsonl"])
def test_a_mark_that_came_through_a_second_batch_does_not_accept_the_rejected_tree(
    batch, sfcw, options, mine, tmp_path, ending, second
):
    out, again = edit_rows(batch("dog", ending=ending), {"kdml": FISH, "accept": "x"}), tmp_path / f"again.{second}"
    sfcw("batch", out, "-o", again, *(f"--{name}={value}" for name, value in options.items()))
    mine.import_table(again)
    assert trees(mine) == [FISH]


def test_a_mark_on_a_tree_of_ones_own_does_not_accept_sfcws(sfcw, write, options, mine, tmp_path):
    own, out = write("own.csv", "word,kdml,accept", f"dog,{FISH},x"), tmp_path / "out.csv"
    sfcw("batch", own, "-o", out, *(f"--{name}={value}" for name, value in options.items()))
    assert "earlier tree" in sfcw("lexicon", "import", out, "--lexicon", mine.file).out
    assert trees(mine) == []


@each_format
@pytest.mark.parametrize("mark", ["", "x"])
def test_a_corrected_set_is_stored(batch, mine, ending, mark):
    sememes = "fish; tool" if ending == "csv" else ["fish", "tool"]
    out = edit_rows(batch("dog", "clamp", ending=ending), *[{"sememes": sememes, "accept": mark}] * 2)
    (problem,) = mine.import_table(edit_rows(out, {}, {"kdml": HUMAN})).problems
    assert (trees(mine), "disagree" in problem) == ([f"{FISH};{TOOL}"], True)


@pytest.mark.parametrize("last", ["confidence", "sememes", "sense", "status", "original_kdml"])
def test_a_result_that_was_cut_down_imports_no_guess(batch, mine, last):
    out = edit_rows(batch("dog", "clamp"), only=["word", "definition", "kdml", last])
    assert (mine.import_table(out).problems, trees(mine)) == ([], [])
    mine.import_table(edit_rows(out, {"accept": "x"}))
    assert trees(mine) == [DOG]


@each_format
@pytest.mark.parametrize("empty", ["sense", "synset", "definition", "pos"])
def test_an_empty_cell_names_no_sense_and_is_not_the_users(batch_csv, mine, ending, empty):
    out = batch_csv(f"word,context,{empty}", "dog,The tame dog barks.,", ending=ending)
    mine.import_table(edit_rows(out, {"kdml": FISH}))
    assert [(s.kdml, s.replaces, s.definition, s.pos) for s in mine.senses()] == [(FISH, None, None, None)]


@each_format
def test_a_synset_that_was_typed_beside_an_empty_sense_is_the_one_replaced(batch_csv, predictor, mine, ending):
    out = batch_csv("word,sense", "dog,", ending=ending)
    mine.import_table(edit_rows(out, {"kdml": FISH, "synset": IDS["clamp.n"]}))
    assert {sense.kdml for sense in predictor.predict("dog").senses} == {DOG, FISH}


def test_an_empty_sense_names_none_in_a_result_of_an_earlier_release(batch_csv, mine):
    out = batch_csv("word,sense", "dog,")
    mine.import_table(edit_rows(out, {"kdml": FISH, "filled": "definition; pos; lang; synset; babelnet"}))
    assert [(sense.kdml, sense.replaces) for sense in mine.senses()] == [(FISH, None)]


@each_format
def test_a_row_with_only_a_new_definition_is_not_called_unedited(batch, mine, ending):
    report = mine.import_table(edit_rows(batch(BARKS, TIMBER, ending=ending), {"definition": "a pet"}, {}))
    changed, untouched = report.left
    assert ("only the definition" in changed, "neither edited" in untouched, report.added) == (True, True, [])


def test_one_guess_that_is_left_among_corrections_is_not_imported(batch, mine):
    out = batch("dog", "hound", "clamp")
    report = mine.import_table(edit_rows(out, {"kdml": FISH}, {"kdml": HUMAN}, only=["word", "kdml"]))
    assert (trees(mine), ["just as sfcw answers" in reason for reason in report.left]) == ([FISH, HUMAN], [True])


def test_a_table_that_only_looks_like_a_result_is_told_the_way_in(write, mine):
    (reason,) = mine.import_table(write("own.csv", "word,kdml,confidence", "zork,{beast},0.9")).left
    assert ("`confidence`" in reason, "`accept`" in reason) == (True, True)


def test_a_column_is_named_in_any_case_as_for_batch(write, sfcw, tmp_path):
    table, lexicon = write("own.csv", "Foo,kdml", "blorvik,{tool|用具}"), tmp_path / "own.jsonl"
    assert sfcw("lexicon", "import", table, "--column", "Word=Foo", "--lexicon", lexicon, "--kb", "starter").status == 0
    assert "blorvik" in sfcw("lexicon", "list", "--lexicon", lexicon).out
