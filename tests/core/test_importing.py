"""An imported row lands on the sense that was meant, and costs no other."""

import shutil
import subprocess
import sys

import pytest
from support.sheets import edit_rows
from support.wordnet import IDS

from sfcw import UserLexicon
from sfcw.tables import writer_for

DOG, TOOL, FISH, HUMAN = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}", "{human|人}"
BARKS = {"word": "dog", "context": "The tame dog barks.", "translations": "狗"}
TIMBER = {"word": "dog", "context": "A dog grips the timber."}

each_format = pytest.mark.parametrize("ending", ["csv", "jsonl"])


@pytest.fixture
def mine(dogs, tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl", **dogs)


@pytest.fixture
def options(dogs, mine):
    return dogs | {"lexicon": mine.file}


@pytest.fixture
def predictor(plain, options):
    return plain(**options)


@pytest.fixture
def batch(predictor, tmp_path):
    def run(*rows, ending="csv", name="out"):
        with (file := tmp_path / f"{name}.{ending}").open("wb") as stream:
            writer_for(file)(predictor.predict_many(rows), stream)
        return file

    return run


def trees(mine):
    return [sense.kdml for sense in mine.senses()]


def answers(predictor, *rows):
    return [result.kdml for result in predictor.predict_many(rows)]


def test_a_rich_person_is_not_the_hunting_of_whales(real_data, sfcw, write, plain, mine, tmp_path):
    row = {"word": "whale", "context": "A single whale moved the price of the coin"}
    words, out = write("w.csv", "word,context", ",".join(row.values())), tmp_path / "out.csv"
    sfcw("batch", words, "-o", out, "--scorer=sfcw", "--fallback=none")
    mine.import_table(edit_rows(out, {"kdml": "{human:modifier={rich}}"}))
    result = plain(lexicon=mine.file).predict(**row)
    assert result.kdml == "{human|人:modifier={rich|富}}"
    assert [sense.synset for sense in result.senses if sense.origin == "checked"] == [None]


@each_format
def test_a_corrected_guess_is_a_new_sense_with_only_what_was_typed(batch, predictor, mine, ending):
    mine.add("dog", HUMAN)
    mine.import_table(edit_rows(batch(BARKS, ending=ending), {"kdml": FISH}))
    new = mine.senses()[1]
    assert (new.context, new.translations) == (BARKS["context"], ("狗",))
    assert (new.definition, new.pos, new.synset, new.replaces) == (None, None, None, None)
    assert answers(predictor, BARKS, "hound") == [FISH, DOG]
    assert {sense.kdml for sense in predictor.predict("dog").senses} == {HUMAN, FISH, DOG, TOOL}


@each_format
@pytest.mark.parametrize(
    ("row", "hounds"),
    [
        ({"word": "dog", "synset": IDS["dog.n"]}, DOG),
        ({"word": "dog", "sense": f"en:dog:{IDS['dog.n'][3:]}"}, DOG),
        ({"synset": IDS["dog.n"]}, FISH),
        ({"word": IDS["dog.n"]}, FISH),
    ],
)
def test_a_row_that_named_its_sense_replaces_it(batch, predictor, mine, ending, row, hounds):
    assert not mine.import_table(edit_rows(batch(row, ending=ending), {"kdml": FISH})).problems
    assert answers(predictor, row, "hound") == [FISH, hounds]
    assert [sense.kdml for sense in predictor.predict("dog").senses] == [FISH, TOOL]


@each_format
def test_an_accepted_row_keeps_its_definition_and_concerns_its_word_alone(batch, predictor, mine, ending):
    out = batch({"word": "dog", "definition": "a tame animal that barks a lot", "synset": IDS["dog.n"]}, ending=ending)
    mine.import_table(edit_rows(out, {"accept": "x"}))
    assert [(s.definition, s.synset) for s in mine.senses()] == [("a tame animal that barks a lot", None)]
    assert [sense.origin for sense in predictor.predict("dog").senses] == ["checked", "annotated"]
    assert (predictor.predict("dog").synset, predictor.predict("hound").origin) == (IDS["dog.n"], "annotated")


@each_format
def test_a_definition_that_was_typed_over_is_kept(batch, mine, ending):
    mine.import_table(edit_rows(batch("dog", ending=ending), {"kdml": HUMAN, "definition": "a scoundrel"}))
    assert [(sense.definition, sense.replaces) for sense in mine.senses()] == [("a scoundrel", None)]


@each_format
@pytest.mark.parametrize("rows", [(BARKS, BARKS | {"context": "A tame dog barks."}), ("dog", "dog")])
def test_two_rows_of_one_word_keep_a_sense_each(batch, mine, ending, rows):
    out = batch(*rows, ending=ending)
    mine.import_table(edit_rows(out, {}, {"kdml": FISH}))
    mine.import_table(edit_rows(out, {"kdml": HUMAN}))
    assert (mine.import_table(out).added, trees(mine)) == ([], [FISH, HUMAN])
    mine.import_table(edit_rows(out, {"kdml": "{fruit}"}))
    assert trees(mine) == [FISH, "{fruit|水果}"]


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
def test_accepting_ones_own_sense_changes_nothing(batch, mine, ending):
    mine.import_table(edit_rows(batch({"word": "qzxv", "context": "One qzxv swims."}), {"kdml": FISH}))
    rows = [{"word": "qzxv", "context": f"{count} qzxv swim."} for count in ("Two", "Three")]
    out = edit_rows(batch(*rows, ending=ending, name="again"), {"accept": "x"}, {"accept": "x"})
    report = mine.import_table(out)
    assert (report.added, report.problems, list(report.left)) == ([], [], ["already there"])


def test_a_correction_to_one_word_of_ones_own_synset_leaves_the_others(batch, predictor, mine):
    mine.add("dog", HUMAN, synset=IDS["dog.n"], replaces=IDS["dog.n"])
    row = {"word": "hound", "sense": f"en:hound:{IDS['dog.n'][3:]}"}
    mine.import_table(edit_rows(batch(row), {"kdml": FISH}))
    assert answers(predictor, "dog", "hound") == [HUMAN, FISH]


@each_format
def test_an_exported_replacement_can_be_corrected(mine, tmp_path, ending):
    mine.add("dog", TOOL, "a pet", replaces=IDS["dog.n"])
    mine.export(out := tmp_path / f"export.{ending}")
    for kdml in (FISH, FISH, HUMAN):
        assert mine.import_table(edit_rows(out, {"kdml": kdml})).problems == []
        assert [(s.kdml, s.definition, s.replaces) for s in mine.senses()] == [(kdml, "a pet", IDS["dog.n"])]


def test_two_rows_that_accept_one_sense_keep_their_definitions(batch, mine):
    rows = [{"word": "dog", "definition": text, "synset": IDS["dog.n"]} for text in ("a pet", "a barker")]
    out = edit_rows(batch(*rows), {"accept": "x"}, {"accept": "x"})
    assert (mine.import_table(out).problems, mine.import_table(out).added) == ([], [])
    assert [(s.definition, bool(s.replaces)) for s in mine.senses()] == [("a pet", True), ("a barker", False)]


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


@pytest.mark.parametrize("cells", [{"replaces": "2"}, {"Replaces": "2.0"}])
@pytest.mark.parametrize("is_result", [True, False])
def test_a_number_under_replaces_means_the_same_sense_at_each_import(batch, write, predictor, mine, is_result, cells):
    table = batch("dog") if is_result else write("own.csv", "word,kdml", "dog,")
    for kdml in (FISH, FISH, HUMAN):
        assert mine.import_table(edit_rows(table, {"kdml": kdml} | cells)).problems == []
        assert [sense.kdml for sense in predictor.predict("dog").senses] == [DOG, kdml]


def test_senses_with_no_word_are_told_apart_by_their_ids(write, mine, monkeypatch):
    monkeypatch.setattr("sfcw.thesauri.Thesauri.wordnet_ids", {})
    for number in (1, 2, 2):
        mine.import_table(write("own.csv", "babelnet,kdml", f"bn:9900000{number}n,{TOOL}"))
    assert [sense.babelnet for sense in mine.senses()] == ["bn:99000001n", "bn:99000002n"]
    with mine.changing() as draft:
        assert (draft.ever(""), len(draft.ever("bn:99000001n"))) == ({}, 1)


def test_a_bare_row_that_got_a_sense_of_ones_own_by_a_guess_leaves_it(batch, predictor, mine):
    mine.import_table(edit_rows(batch(BARKS), {"kdml": FISH}))
    for kdml in (HUMAN, "{bird|禽}"):
        mine.import_table(edit_rows(batch("dog"), {"kdml": kdml}))
        assert (trees(mine), answers(predictor, BARKS, "dog")) == ([FISH, kdml], [FISH, kdml])


def test_ones_own_sense_is_replaced_only_by_its_own_row(batch, mine):
    mine.import_table(edit_rows(batch(BARKS), {"kdml": FISH}))
    again = batch(BARKS, {"word": "dog", "context": "Qzxv dog."}, {"word": "dog", "context": "Xkcq dog."}, name="again")
    for kdml in ("{fruit|水果}", "{bird|禽}"):
        mine.import_table(edit_rows(again, {"kdml": kdml}, {"kdml": HUMAN}))
        assert sorted(trees(mine)) == [kdml, HUMAN]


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


@pytest.fixture
def batch_csv(sfcw, write, options, tmp_path):
    def run(*lines, ending="csv"):
        out = tmp_path / f"out.{ending}"
        sfcw("batch", write("in.csv", *lines), "-o", out, *(f"--{name}={value}" for name, value in options.items()))
        return out

    return run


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


@pytest.mark.parametrize("second", ["out.csv", "bob.csv"])
def test_two_copies_of_a_row_with_two_meanings_keep_both(batch_csv, mine, tmp_path, second):
    out = batch_csv("word,sense", "dog,")
    mine.import_table(edit_rows(out, {"kdml": FISH, "definition": "a small shark"}))
    copy = out.rename(tmp_path / second)
    for kdml in (HUMAN, TOOL):
        mine.import_table(edit_rows(copy, {"kdml": kdml, "definition": "a scoundrel"}))
        assert trees(mine) == [FISH, kdml]


def test_an_empty_sense_names_none_in_a_result_of_an_earlier_release(batch_csv, mine):
    out = batch_csv("word,sense", "dog,")
    mine.import_table(edit_rows(out, {"kdml": FISH, "filled": "definition; pos; lang; synset; babelnet"}))
    assert [(sense.kdml, sense.replaces) for sense in mine.senses()] == [(FISH, None)]


@each_format
@pytest.mark.parametrize(("cells", "tree"), [({"accept": "x"}, DOG), ({"kdml": FISH}, FISH)])
def test_a_row_whose_word_was_typed_over_leaves_the_old_word_alone(batch, predictor, mine, ending, cells, tree):
    out = edit_rows(batch({"word": "dog"}, ending=ending), {"word": "sled dog"} | cells)
    mine.import_table(out)
    assert [(each.word, each.kdml, each.definition, each.replaces) for each in mine.senses()] == [
        ("sled dog", tree, None, None)
    ]
    assert (predictor.predict("dog").origin, mine.import_table(out).added) == ("annotated", [])


def test_an_accepted_inflection_is_still_a_sense_of_its_lemma(batch, mine):
    mine.import_table(edit_rows(batch({"word": "dogs"}), {"accept": "x"}))
    assert [(sense.word, bool(sense.replaces)) for sense in mine.senses()] == [("dog", True)]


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


def test_the_corrected_sentence_alone_finds_its_sense(batch, predictor, mine):
    mine.import_table(edit_rows(batch(BARKS), {"kdml": FISH}))
    assert answers(predictor, {"word": "dog", "context": BARKS["context"]}) == [FISH]


def test_a_column_is_named_in_any_case_as_for_batch(write, sfcw, tmp_path):
    table, lexicon = write("own.csv", "Foo,kdml", "blorvik,{tool|用具}"), tmp_path / "own.jsonl"
    assert sfcw("lexicon", "import", table, "--column", "Word=Foo", "--lexicon", lexicon, "--kb", "starter").status == 0
    assert "blorvik" in sfcw("lexicon", "list", "--lexicon", lexicon).out
