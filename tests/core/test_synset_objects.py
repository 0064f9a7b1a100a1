"""The synsets of nltk and of wn as input, and sfcw's WordNet index against nltk's reader."""

import shutil
from random import Random

import pytest

from sfcw import Lookup, Predictor, UserLexicon

nltk = pytest.importorskip("nltk")

LINKS = {
    "hypernym": ["hypernyms", "instance_hypernyms"],
    "hyponym": ["hyponyms", "instance_hyponyms"],
    "similar": ["similar_tos", "verb_groups"],
}
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.0.dtd">
<LexicalResource xmlns:dc="http://purl.org/dc/elements/1.1/">
<Lexicon id="mine" label="Mine" language="en" email="-" license="-" version="1">
<Synset id="omw-en-02084071-n" ili="" partOfSpeech="n"/>
<Synset id="mine-1" ili="i46360" partOfSpeech="n"/>
<Synset id="mine-2" ili="" partOfSpeech="n"/>
</Lexicon></LexicalResource>"""
DOG = "wn:02084071n"


@pytest.fixture(scope="module")
def opened():
    return {}


@pytest.fixture
def reader(real_data, opened, tmp_path_factory, monkeypatch):
    if not opened:
        opened["folder"] = tmp_path_factory.mktemp("nltk")
        shutil.unpack_archive(real_data / "data/wordnet.zip", opened["folder"] / "corpora")
    monkeypatch.setattr(nltk.data, "path", [str(opened["folder"])])
    if "reader" not in opened:
        with pytest.warns(UserWarning, match="multilingual"):
            opened["reader"] = nltk.corpus.reader.WordNetCorpusReader(str(opened["folder"] / "corpora/wordnet"), None)
    return opened["reader"]


def id_of(synset):
    return f"wn:{synset.offset():08}{synset.pos().replace('s', 'a')}"


def test_the_index_agrees_with_nltk(reader):
    wordnet = Predictor(kb="starter").thesauri.wordnet
    for concept in Random(0).sample(list(wordnet), 3000):
        theirs, number = (
            reader.synset_from_pos_and_offset(concept.pos, int(concept.id[3:11])),
            wordnet.number(concept.id),
        )
        assert list(concept.words) == [name.replace("_", " ") for name in theirs.lemma_names()]
        assert concept.category == theirs.lexname()
        assert concept.gloss[:12] == theirs.definition()[: len(concept.gloss[:12])]
        assert wordnet.number(theirs.name()) == wordnet.number(theirs.lemmas()[0].key()) == number
        for relation, methods in LINKS.items():
            linked = {wordnet.concept(other).id for other in wordnet.linked([number], relation)}
            assert linked == {id_of(other) for method in methods for other in getattr(theirs, method)()}


def test_senses_come_in_nltks_order_with_its_counts(reader):
    wordnet = Predictor(kb="starter").thesauri.wordnet
    for word in ("dog", "run", "good", "bank", "well"):
        ours = zip(map(wordnet.concept, wordnet.concepts_of(word)), wordnet.counts(word), strict=True)
        by_pos = sorted(((concept.id, count) for concept, count in ours), key=lambda pair: "nvar".index(pair[0][-1]))
        assert by_pos == [(id_of(lemma.synset()), lemma.count()) for lemma in reader.lemmas(word)]


def test_a_synset_of_nltk_goes_wherever_a_word_does(reader, tmp_path):
    dog, huge = reader.synset("dog.n.01"), reader.synset("huge.s.01")
    predictor = Predictor(kb="starter", scorer="sfcw", fallback="none")
    assert predictor.predict(dog).synset == DOG
    results = predictor.predict_many([huge, {"word": dog}, {"word": "hound", "synset": dog}])
    assert [result.synset for result in results] == [id_of(huge), DOG, DOG]
    assert "dog%1:05:00::" in results[1].to_json()
    assert Lookup(predictor).similarity(dog, DOG).similarity == 1
    assert UserLexicon(tmp_path / "mine.jsonl", kb="starter").add(dog, "{livestock}").sense.synset == DOG


@pytest.mark.usefixtures("real_data")
def test_a_synset_of_wn_is_known_by_its_id_or_its_interlingual_index(tmp_path, monkeypatch):
    wn = pytest.importorskip("wn")
    monkeypatch.setattr(wn.config, "_data_directory", tmp_path)
    wn.config.data_directory = tmp_path
    (tmp_path / "mine.xml").write_text(LMF)
    wn.add(tmp_path / "mine.xml", progress_handler=None)
    synsets = [wn.synset(name) for name in ("omw-en-02084071-n", "mine-1", "mine-2")]
    *found, unlinked = Predictor(kb="starter", scorer="sfcw", fallback="none").predict_many(synsets)
    assert [result.synset for result in found] == [DOG, DOG]
    assert "mine-2" in unlinked.error
