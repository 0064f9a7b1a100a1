"""A correction to one answer lands on the sense that the user chose."""

import pytest
from support.decisions import DOG, FISH, HUMAN, TOOL, answer, save, trees
from support.wordnet import IDS


@pytest.mark.parametrize(
    ("scope", "dogs", "hounds"),
    [(None, [FISH, DOG, TOOL], [DOG]), ("word", [FISH, TOOL], [DOG]), ("synset", [FISH, TOOL], [FISH])],
)
def test_an_edit_reaches_only_as_far_as_the_user_chose(client, scope, dogs, hounds):
    save(client, answer(client, "dog"), FISH, scope=scope).raise_for_status()
    assert (trees(client, "dog"), trees(client, "hound")) == (dogs, hounds)


@pytest.mark.parametrize("edit", [{"scope": "word"}, {"replace": True}])
def test_a_synset_of_ones_own_can_be_corrected_again_for_one_word(client, edit):
    save(client, answer(client, "dog"), FISH, scope="synset")
    save(client, answer(client, "hound"), HUMAN, **edit).raise_for_status()
    assert (trees(client, "dog"), trees(client, "hound")) == ([FISH, TOOL], [HUMAN])


def test_a_correction_to_an_inflected_word_is_filed_under_its_lemma(client):
    save(client, answer(client, "dogs", pos="n"), FISH, scope="word").raise_for_status()
    assert trees(client, "dog") == [FISH, TOOL]


def test_a_second_new_sense_leaves_the_first(client, mine):
    save(client, answer(client, "mouse"), HUMAN, definition="a timid person", pos="n")
    save(client, answer(client, "mouse"), TOOL, definition="a device for pointing")
    save(client, answer(client, "mouse", context="A timid mouse of a person."), FISH)
    assert [(sense.kdml, sense.pos) for sense in mine.senses()] == [(HUMAN, "n"), (TOOL, None), (FISH, None)]


def test_a_page_that_shows_a_sense_since_changed_can_neither_replace_nor_remove_it(client, mine):
    mine.add("qzxv", TOOL)
    stale = answer(client, "qzxv")
    save(client, stale, FISH)
    for refused in (save(client, stale, HUMAN), client.post("/v1/lexicon/remove", json={"result": stale})):
        assert (refused.status_code, FISH in refused.json()["error"]) == (409, True)
    client.post("/v1/lexicon/remove", json={"result": answer(client, "qzxv")}).raise_for_status()
    assert mine.senses() == []


def test_a_french_row_is_saved_for_its_own_word(real_data, serve, mine):
    client = serve({"lexicon": mine.file})
    before = answer(client, "chien", lang="fr")
    save(client, before, FISH, scope="word").raise_for_status()
    save(client, before, HUMAN, definition="un avare").raise_for_status()
    save(client, answer(client, "qzxv", lang="fr"), TOOL).raise_for_status()
    assert trees(client, "chien", lang="fr")[:2] == [FISH, HUMAN]
    assert answer(client, "chien", lang="fr", definition="un avare")["kdml"] == HUMAN
    assert (answer(client, "qzxv", lang="fr")["kdml"], answer(client, "qzxv")["kdml"]) == (TOOL, None)
    assert answer(client, before["synset"])["origin"] != "checked"


def test_an_edit_keeps_the_sentence_of_ones_own_sense(client, mine):
    save(client, answer(client, "qzxv", context="One qzxv swims."), FISH)
    save(client, answer(client, "qzxv", context="Eat the qzxv."), TOOL, scope="word").raise_for_status()
    assert [(sense.kdml, sense.context) for sense in mine.senses()] == [(TOOL, "One qzxv swims.")]


def test_an_empty_cell_names_no_sense(client):
    save(client, answer(client, "dog", sense="", synset=""), FISH).raise_for_status()
    assert trees(client, "dog") == [FISH, DOG, TOOL]


def test_a_second_edit_lands_on_the_sense_of_its_own_sentence(client, mine):
    results = [answer(client, "dog", context=context) for context in ("One dog.", "Another dog.", "A third dog.")]
    for result in results:
        save(client, result, FISH, scope="new").raise_for_status()
    saved = {"kdml": FISH, "origin": "checked", "senses": []} | dict.fromkeys(["sense", "synset", "definition", "pos"])
    save(client, results[1] | saved, HUMAN, scope="word").raise_for_status()
    assert {s.context: s.kdml for s in mine.senses()} == {"One dog.": FISH, "Another dog.": HUMAN, "A third dog.": FISH}


def test_a_change_to_a_synset_can_be_undone_from_any_of_its_words(client):
    change = save(client, answer(client, "dog"), FISH, scope="synset").json()
    assert client.get("/v1/lexicon/latest", params={"word": "hound", "synset": IDS["dog.n"]}).json() == change
