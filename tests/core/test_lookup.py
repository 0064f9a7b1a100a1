import json

import pytest
from support.wordnet import IDS

from sfcw import Lookup
from sfcw.corrections.user import UserLexicon
from sfcw.errors import KdmlError, RowError, UsageError

DOCTOR = "{human|人:{doctor|医治:agent={~}}}"
VET = "{human|人:{doctor|医治:agent={~},patient={animal|兽}}}"
CURE = "{doctor|医治}"
SETTINGS = {"scorer": "sfcw", "fallback": "none", "backend": "none"}
OPTIONS = [text for name, value in SETTINGS.items() for text in (f"--{name}", value)]


@pytest.fixture
def kb(table):
    nouns = {"vet": VET, "medic": DOCTOR, "doctor": DOCTOR, "person": "{human|人}", "fish": "{fish|鱼}", "医生": DOCTOR}
    return table(*((word, "n", kdml) for word, kdml in nouns.items()), ("doctor", "v", CURE), ("cure", "v", CURE))


@pytest.fixture
def lookup(kb):
    return Lookup(kb=kb, **SETTINGS)


def test_by_sememes_two_words_are_as_alike_as_their_closest_senses(lookup):
    comparison = lookup.similarity("doctor", "cure", measure="sememes")
    assert (comparison.similarity, comparison.first.pos, comparison.first.source) == (1, "v", "known")
    assert 1 > lookup.similarity("doctor", "vet").similarity > lookup.similarity("doctor", "fish").similarity > 0
    assert lookup.similarity("doctor", CURE, pos="n").similarity < 1


def test_kdml_synsets_and_the_other_language(lookup, write, wordnet):
    assert lookup.similarity("{人:{医治:agent={~}}}", "醫生").similarity == 1
    assert lookup.similarity("医生", "medic").similarity == 1
    assert lookup.similarity(VET, DOCTOR).first.source == "kdml"
    synsets = Lookup(kb=write("synsets", f"{IDS['dog.n']}\t\t{CURE}"), thesaurus=wordnet, **SETTINGS)
    assert synsets.similarity("dog.n.01", CURE).first.synset == IDS["dog.n"]


def test_a_word_that_is_lacking_is_predicted_and_marked(lookup):
    comparison = lookup.similarity("village medic", {"word": "leech", "definition": "an old doctor"})
    assert (comparison.similarity, comparison.first.source, comparison.second.source) == (1, "predicted", "predicted")


def test_with_no_trees_sets_are_compared(write):
    lookup = Lookup(kb=write("sets.txt", "大夫", "医治 人", "郎中", "人 医治", "护士", "人"), **SETTINGS)
    comparison = lookup.similarity("大夫", DOCTOR)
    assert (comparison.similarity, comparison.first.kdml, comparison.first.origin) == (1, None, "annotated")
    assert [found.second.word for found in lookup.neighbours("大夫")] == ["郎中", "护士"]


def test_a_sentence_leaves_one_sense_to_compare(lookup):
    row = {"word": "doctor", "context": "The doctor came."}
    assert lookup.similarity(row, CURE).similarity < lookup.similarity("doctor", CURE).similarity


def test_a_sense_that_the_user_adds_is_found_at_once(kb, tmp_path):
    file = tmp_path / "mine.jsonl"
    lookup = Lookup(kb=kb, lexicon=file, **SETTINGS)
    assert lookup.neighbours("fish") == []
    UserLexicon(file).add("carp", "{fish|鱼}")
    assert lookup.sememe("fish")[0].words == ["fish", "carp"]
    assert [(found.second.word, found.second.origin) for found in lookup.neighbours("fish")] == [("carp", "checked")]


def test_the_similaritys_parameters_apply_and_depth_does_not(lookup):
    usual = lookup.similarity("doctor", "vet").similarity
    assert Lookup(lookup.predictor, parameters={"sfcw.alpha": 1}).similarity("doctor", "vet").similarity != usual
    assert Lookup(lookup.predictor, depth=1).similarity("doctor", "vet").similarity == usual


def test_by_meaning_a_rarer_sense_counts_for_less(lookup):
    comparison = lookup.similarity("doctor", "cure")
    assert (comparison.first.pos, 0.5 < comparison.similarity < 1) == ("v", True)
    assert lookup.similarity("doctor", "cure", pos="v").similarity == 1
    with pytest.raises(UsageError, match="meaning or sememes"):
        lookup.similarity("doctor", "cure", measure="best")


@pytest.mark.parametrize(("measure", "second", "third"), [("sememes", "cure", "vet"), ("meaning", "vet", "cure")])
def test_neighbours_come_nearest_first_and_agree_with_similarity(lookup, measure, second, third):
    nearest = lookup.neighbours("Doctor", measure=measure)
    assert [found.second.word for found in nearest] == ["medic", second, third, "person"]
    assert nearest == [lookup.similarity("Doctor", found.second.word, measure=measure) for found in nearest]
    assert lookup.neighbours("Doctor", top=2, measure=measure) == nearest[:2]
    assert [found.second.word for found in lookup.neighbours("doctor", pos="v", measure=measure)] == ["cure"]
    assert lookup.neighbours("fish", measure=measure) == []
    assert [found.second.word for found in lookup.neighbours("medic", lang="zh", measure=measure)] == ["医生"]


@pytest.mark.parametrize("measure", ["sememes", "meaning"])
def test_of_equal_neighbours_the_commonest_is_first_and_a_slur_is_left_out(write, measure):
    words = {"leech": "", "sawbones": "", "quack": "an offensive term for a doctor", "physician": "", "doctor": ""}
    kb = write("kb.tsv", "word\tdefinition\tkdml", *(f"{word}\t{gloss}\t{DOCTOR}" for word, gloss in words.items()))
    nearest = Lookup(kb=kb, **SETTINGS).neighbours("leech", measure=measure)
    assert [found.second.word for found in nearest] == ["doctor", "physician", "sawbones"]


@pytest.mark.parametrize(
    "text", ["I saw the doctor", "The doctor came.", "He ran.", "doctors treat many sick people", "我是医生"]
)
def test_a_sentence_is_not_taken_for_a_word(lookup, text):
    with pytest.raises(RowError, match="is a sentence"):
        lookup.similarity(text, "fish")
    assert lookup.similarity(
        {"word": text, "synonyms": "医生" if "医" in text else "vet", "definition": "a doctor"}, VET
    )


@pytest.mark.parametrize(
    "lines",
    [
        ("vet,medic", "qzxv,fish"),
        ("vet medic", "qzxv fish"),
        ("My pairs", "", "Word 1;Word 2", "vet;medic", "", "qzxv;fish"),
        ("id\tsecond\tfirst", "1\tmedic\tvet", "2\tfish\tqzxv"),
        ("a,b,rating", "vet,medic,7", "qzxv,fish,1"),
    ],
)
def test_a_table_of_pairs_is_scored_and_a_bad_row_is_kept(sfcw, kb, write, lookup, lines):
    command = ("similarity", "--pairs", write("pairs.txt", *lines), "--kb", kb, *OPTIONS)
    outcome = sfcw(*command, "--json")
    good, bad = map(json.loads, outcome.out.splitlines())
    assert (good["first"], good["similarity"]) == ("vet", lookup.similarity("vet", "medic").similarity)
    assert (outcome.status, bad["similarity"], "'qzxv' is not in" in bad["error"]) == (1, None, True)
    assert sfcw(*command).out.splitlines()[1].split("\t")[:2] == ["vet", "medic"]


def test_a_sememe_by_either_half(lookup):
    (entry,) = lookup.sememe("doctor", top=3)
    assert (entry.sememe, entry.lineage[0], entry.lineage[-1]) == ("doctor|医治", "resume|恢复", "event|事件")
    assert (entry.words, entry.word_count) == (["cure", "doctor", "medic"], 4)
    assert lookup.sememe("醫治")[0].words == lookup.sememe("doctor|医治", lang="zh")[0].words == ["医生"]
    assert "fish|鱼" in lookup.sememe("animal")[0].children


def test_a_sememe_has_antonyms_and_converses(sfcw, kb):
    assert "  converses: sell|卖\n" in sfcw("sememe", "buy", "--kb", kb).out
    (entry,) = json.loads(sfcw("sememe", "big", "--json", "--kb", kb).out)
    assert (entry["antonyms"], entry["converses"]) == (["small|小"], [])


def test_an_ambiguous_half_gives_every_match(lookup):
    assert [entry.sememe for entry in lookup.sememe("光")] == ["polished|光", "lights|光"]


def test_a_chinese_name_lists_english_words_if_there_are_no_others():
    assert "fish" in Lookup(kb="starter").sememe("鱼")[0].words


def test_what_cannot_be_answered_is_an_error(lookup):
    with pytest.raises(RowError, match="'qzxv' is not in kb"):
        lookup.similarity("qzxv", "fish")
    with pytest.raises(RowError, match="has no sememe"):
        lookup.similarity({"word": "{~}"}, "fish")
    with pytest.raises(KdmlError):
        lookup.neighbours("{fish")
    with pytest.raises(RowError, match="did you mean human"):
        lookup.sememe("humen")
    with pytest.raises(UsageError):
        lookup.neighbours("fish", top=0)


def test_the_similarity_command(sfcw, kb):
    def similarity(*arguments):
        return sfcw("similarity", *arguments, "--kb", kb, *OPTIONS)

    lines = similarity("leech", "medic", "-d", "an old doctor").out.splitlines()
    assert lines[:2] == ["1.0000", "leech “an old doctor” [predicted]"]
    assert json.loads(similarity("vet", VET, "--json").out)["similarity"] == 1
    assert [found["second"]["word"] for found in json.loads(similarity("doctor", "--top", 1, "--json").out)] == [
        "medic"
    ]
    assert f"1.0000  cure  {CURE}" in similarity("doctor", "--measure", "sememes").out
    assert "医生" in similarity("medic", "--lang", "zh").out
    assert similarity().status == similarity("vet", "--pairs", "pairs.tsv").status == 2
    assert (similarity("qzxv", "fish").status, similarity("a", "-d", "b", "-d", "c").status) == (1, 2)


def test_the_sememe_command(sfcw, kb):
    assert "words in kb.tsv (4): cure, doctor, …" in sfcw("sememe", "doctor", "--top", 2, "--kb", kb).out
    assert json.loads(sfcw("sememe", "鱼", "--lang", "en", "--json", "--kb", kb).out)[0]["words"] == ["fish"]
    assert sfcw("sememe", "qzxv", "--kb", kb).status == 1


@pytest.mark.parametrize(("kdml", "message"), [("{humen}", "did you mean human"), ("{光}", "fits several sememes")])
def test_a_written_tree_must_name_real_sememes(lookup, kdml, message):
    with pytest.raises(RowError, match=message):
        lookup.similarity(kdml, "{human}")
    with pytest.raises(RowError, match=message):
        lookup.neighbours(kdml)
    assert lookup.similarity('{human:belong="Narnia|纳尼亚"}', "{human}").similarity > 0


def test_the_script_tells_a_words_language_whichever_is_listed(write):
    kb = write("both.tsv", "word\tkdml", "carp\t{fish|鱼}", "鲤鱼\t{fish|鱼}")
    lookup = Lookup(kb=kb, lang="zh", scorer="sfcw", fallback="none", backend="none")
    assert lookup.similarity("carp", "鲤鱼").similarity == 1
    assert [found.second.word for found in lookup.neighbours({"word": "carp"})] == ["鲤鱼"]
