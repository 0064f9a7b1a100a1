"""A sense gives way only to one that names it."""

import pytest
from support.wordnet import IDS

from sfcw import UserLexicon
from sfcw.errors import ConflictError, InputError

DOG, TOOL, FISH, HUMAN = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}", "{human|人}"


@pytest.fixture
def mine(dogs, tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl", **dogs)


@pytest.fixture
def predictor(plain, dogs, mine):
    return plain(**dogs, lexicon=mine.file)


def trees(mine):
    return [sense.kdml for sense in mine.senses()]


def listed(predictor, word):
    return [sense.kdml for sense in predictor.predict(word).senses]


def test_a_change_that_a_later_one_builds_on_is_not_undone(mine):
    second = mine.add("qzxv", FISH, replaces=mine.add("qzxv", TOOL).sense.id)
    third = mine.add("qzxv", HUMAN, replaces=second.sense.id)
    with pytest.raises(ConflictError, match=third.id):
        mine.undo(second.id)
    mine.undo(third.id)
    mine.undo(second.id)
    assert trees(mine) == [TOOL]


def test_a_listed_sense_is_replaced_once(mine):
    mine.add("dog", TOOL, "a pet", replaces=IDS["dog.n"])
    with pytest.raises(ConflictError, match="already replaced"):
        mine.add("dog", TOOL, "a barker", replaces=IDS["dog.n"])


def test_a_sense_that_is_gone_cannot_be_replaced(mine):
    first = mine.add("dog", FISH, replaces=IDS["dog.n"]).sense
    mine.add("dog", HUMAN, replaces=first.id)
    for name in (first.id, IDS["dog.n"], f"en:dog:{IDS['dog.n'][3:]}"):
        with pytest.raises(ConflictError, match="human"):
            mine.add("dog", TOOL, replaces=name)
    assert trees(mine) == [HUMAN]


def test_an_id_replaces_one_of_two_senses_with_the_same_tree(plain, table, tmp_path):
    kb = table(("bank", "n", TOOL), ("bank", "v", TOOL))
    mine = UserLexicon(tmp_path / "mine.jsonl", kb=kb)
    predictor = plain(kb=kb, lexicon=mine.file)
    first, second = predictor.predict("bank").senses
    mine.add("bank", FISH, replaces=first.sense)
    assert [predictor.predict("bank", sense=each.sense).kdml for each in (first, second)] == [FISH, TOOL]


@pytest.mark.parametrize("word", ["troll", "can"])
def test_an_added_sense_hides_none(real_data, packaged_notes, plain, mine, word):
    predictor = plain(lexicon=mine.file, scorer="fusion")
    before = {sense.sense for sense in predictor.predict(word).senses}
    mine.add(word, FISH, "a fish")
    assert before < {sense.sense for sense in predictor.predict(word).senses}


@pytest.mark.parametrize("name", [FISH, "en:dog:99999999n", f"en:clamp:{IDS['clamp.n'][3:]}", "3", 0, "second"])
def test_a_name_that_fits_no_sense_is_refused(mine, name):
    with pytest.raises(InputError):
        mine.add("dog", HUMAN, replaces=name)
    assert mine.senses() == []


@pytest.mark.parametrize("name", [2, "2", "{tool}", IDS["clamp.n"]])
def test_a_sense_is_named_by_its_number_tree_or_synset(mine, predictor, name):
    mine.add("dog", HUMAN, replaces=name)
    assert listed(predictor, "dog") == [DOG, HUMAN]


@pytest.mark.parametrize("replaces", [None, 1])
def test_a_corrected_sense_answers_to_every_id_that_it_had(mine, predictor, replaces):
    mine.add("dog", FISH, replaces=replaces)
    ids = []
    for kdml in (HUMAN, "{bird|禽}"):
        ids.append(predictor.predict("dog").sense)
        mine.add("dog", kdml, replaces=ids[-1])
        assert {predictor.predict("dog", sense=each).kdml for each in ids} == {kdml}


@pytest.mark.parametrize("is_own", [False, True])
def test_two_branches_that_replace_one_sense_are_reported_until_one_is_removed(sfcw, dogs, mine, predictor, is_own):
    name = mine.add("dog", "{bird}").sense.id if is_own else IDS["dog.n"]
    theirs = UserLexicon(mine.file.with_name("theirs.jsonl"), **dogs)
    theirs.file.write_bytes(mine.file.read_bytes() if is_own else b"")
    senses = [side.add("dog", kdml, replaces=name).sense for side, kdml in ((mine, FISH), (theirs, HUMAN))]
    mine.file.write_bytes(mine.file.read_bytes() + theirs.file.read_bytes())
    assert mine.conflicts() == [senses]
    assert {FISH, HUMAN} <= set(listed(predictor, "dog"))
    for command in (["lexicon", "list"], ["predict", "dog", *(f"--{key}={value}" for key, value in dogs.items())]):
        _, out, err = sfcw(*command, "--lexicon", mine.file)
        warned = next(line for line in (out + err).splitlines() if "replace the same sense" in line)
        assert [sense.id in warned for sense in senses] == [True, True]
    mine.remove(senses[1].id)
    assert mine.conflicts() == []


def test_refining_a_sense_keeps_what_was_not_given_again(mine, write):
    mine.import_table(write("own.csv", "word,kdml,definition,pos,context", "qzxv,{tool},a gadget,n,A qzxv broke."))
    mine.add("qzxv", FISH, replaces=mine.senses()[0].id)
    mine.import_table(write("more.csv", "word,kdml,pos,replaces", "qzxv,{human},v,1"))
    (sense,) = mine.senses()
    assert (sense.kdml, sense.definition, sense.pos, sense.context) == (HUMAN, "a gadget", "v", "A qzxv broke.")
    french = mine.add("chien", DOG, lang="fr").sense
    assert mine.add("chien", FISH, replaces=french.id).sense.lang == "fr"


def test_the_id_of_another_words_sense_is_refused(mine):
    own = mine.add("dog", FISH, replaces=1).sense
    with pytest.raises(InputError, match="is a sense of 'dog', not of 'cat'"):
        mine.add("cat", HUMAN, replaces=own.id)
    assert mine.senses() == [own]


def test_the_id_of_a_synsets_correction_takes_it_from_one_word_only(mine, predictor):
    mine.add("dog", HUMAN, replaces=mine.add(IDS["dog.n"], FISH, replaces=1).sense.id)
    assert (listed(predictor, "dog"), listed(predictor, "hound")) == ([HUMAN, TOOL], [FISH])


def test_undo_puts_no_second_replacement_in_one_place(mine):
    mine.add("dog", FISH, replaces=1)
    removal, later = mine.remove("dog"), mine.add("dog", HUMAN, replaces=1)
    with pytest.raises(ConflictError, match=later.id):
        mine.undo(removal.id)
    mine.undo(later.id)
    mine.undo(removal.id)
    assert trees(mine) == [FISH]
