"""An imported row lands on the sense that was meant, and costs no other."""

import pytest
from support.importing import BARKS, DOG, FISH, HUMAN, TOOL, answers, each_format, trees
from support.sheets import edit_rows
from support.wordnet import IDS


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
@pytest.mark.parametrize("rows", [(BARKS, BARKS | {"context": "A tame dog barks."}), ("dog", "dog")])
def test_two_rows_of_one_word_keep_a_sense_each(batch, mine, ending, rows):
    out = batch(*rows, ending=ending)
    mine.import_table(edit_rows(out, {}, {"kdml": FISH}))
    mine.import_table(edit_rows(out, {"kdml": HUMAN}))
    assert (mine.import_table(out).added, trees(mine)) == ([], [FISH, HUMAN])
    mine.import_table(edit_rows(out, {"kdml": "{fruit}"}))
    assert trees(mine) == [FISH, "{fruit|水果}"]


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


def test_two_rows_that_accept_one_sense_keep_their_definitions(batch, mine):
    rows = [{"word": "dog", "definition": text, "synset": IDS["dog.n"]} for text in ("a pet", "a barker")]
    out = edit_rows(batch(*rows), {"accept": "x"}, {"accept": "x"})
    assert (mine.import_table(out).problems, mine.import_table(out).added) == ([], [])
    assert [(s.definition, bool(s.replaces)) for s in mine.senses()] == [("a pet", True), ("a barker", False)]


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


@pytest.mark.parametrize("second", ["out.csv", "bob.csv"])
def test_two_copies_of_a_row_with_two_meanings_keep_both(batch_csv, mine, tmp_path, second):
    out = batch_csv("word,sense", "dog,")
    mine.import_table(edit_rows(out, {"kdml": FISH, "definition": "a small shark"}))
    copy = out.rename(tmp_path / second)
    for kdml in (HUMAN, TOOL):
        mine.import_table(edit_rows(copy, {"kdml": kdml, "definition": "a scoundrel"}))
        assert trees(mine) == [FISH, kdml]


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


def test_the_corrected_sentence_alone_finds_its_sense(batch, predictor, mine):
    mine.import_table(edit_rows(batch(BARKS), {"kdml": FISH}))
    assert answers(predictor, {"word": "dog", "context": BARKS["context"]}) == [FISH]
