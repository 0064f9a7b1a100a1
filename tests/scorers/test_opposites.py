"""A correction must not teach its own sememe to the word's opposite."""

import csv
from pathlib import Path

import pytest

from sfcw import Predictor, UserLexicon
from sfcw.lexicon import hownet_taxonomy
from sfcw.lexicon.taxonomy import hownet_opposites, published_opposites

OPTION = "a contract giving the right to {} an asset at a set price"
PUT = ("put option", "{agreement:domain={finance},{sell:instrument={~}}}", OPTION.format("sell"))
CALL = {"word": "call option", "definition": OPTION.format("buy")}
TRUSTED = ("trusted device", "{computer:modifier={safe}}", "a phone that is known to be safe for logging in")
EARLY = ("early coin buyer", "{human:{buy:agent={~},possession={money}}}", "a person who buys digital coins early")
WITHOUT = {"fusion.without": "opposites"}


@pytest.fixture
def corrected(tmp_path):
    def add(*senses):
        for sense in senses:
            UserLexicon(tmp_path / "mine.jsonl").add(*sense)
        return tmp_path / "mine.jsonl"

    return add


def test_a_call_option_buys_after_a_put_option_is_corrected(starter, minilm, corrected):
    settings = {**starter, "vectors": minilm, "lexicon": corrected(PUT)}
    copied = Predictor(**settings, parameters=WITHOUT).predict(**CALL)
    result = Predictor(**settings).predict(**CALL, explain=True)
    assert "sell|卖" in copied.sememes
    assert result.kdml == copied.kdml.replace("sell|卖", "buy|买")
    assert result.sememes == list(result.tree.sememes)
    assert (result.explanation.evidence[0].source, result.explanation.evidence[0].words) == ("opposite", ["put option"])
    scores = {ranked.sememe: ranked.score for ranked in result.ranking}
    assert scores["buy|买"] > scores.get("sell|卖", 0)
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert len(scores) == len(copied.ranking)
    trees = [result.kdml, *(other.kdml for other in result.alternatives)]
    assert len(set(trees)) == len(trees)
    assert not any("sell|卖" in kdml for kdml in trees)
    confidences = [result.confidence, *(other.confidence for other in result.alternatives)]
    assert confidences == sorted(confidences, reverse=True)


def test_adding_leverage_does_not_subtract_after_removing_it_is_corrected(chinese, write, corrected):
    verbs = write("verbs.tsv", "word\tsememes", "增加\tadd|增加", "减少\tsubtract|削减", "比例\tRate|比率")
    lexicon = corrected(("去杠杆", "{subtract:domain={finance}}", "减少借债投资的比例"))
    settings = chinese | {"kb": [chinese["kb"], verbs], "lexicon": lexicon}
    row = {"word": "加杠杆", "definition": "增加借债投资的比例"}
    assert "subtract|削减" in Predictor(**settings, parameters=WITHOUT).predict(**row).sememes
    sememes = Predictor(**settings).predict(**row).sememes
    assert "add|增加" in sememes
    assert "subtract|削减" not in sememes


@pytest.mark.parametrize(
    "definition",
    [
        "a phone that is not known to be safe for logging in",
        "a phone that isn't known to be safe for logging in",
        "a phone that is known to be unsafe for logging in",
    ],
)
def test_a_negation_reverses_the_sememe_that_it_is_about(starter, minilm, corrected, definition):
    result = Predictor(**starter, vectors=minilm, lexicon=corrected(TRUSTED)).predict("rogue device", definition)
    assert "dangerous|危" in result.sememes
    assert "safe|安" not in result.sememes


@pytest.mark.parametrize(
    ("twin", "word", "definition", "kept"),
    [
        (PUT, "bermudan option", "a contract giving the right to sell an asset on set dates", "sell|卖"),
        (EARLY, "late coin buyer", "a person who buys digital coins late", "buy|买"),
        (TRUSTED, "known device", "a phone that is known to be not dangerous for logging in", "safe|安"),
    ],
)
def test_a_twin_that_differs_in_something_else_keeps_the_sememe(
    starter, minilm, corrected, twin, word, definition, kept
):
    assert kept in Predictor(**starter, vectors=minilm, lexicon=corrected(twin)).predict(word, definition).sememes


def test_a_sememe_with_no_opposite_gives_way_too(starter, minilm, corrected):
    mint = ("coin minting", "{create:PatientProduct={money}}", "to bring new digital tokens into existence")
    settings = {**starter, "vectors": minilm, "lexicon": corrected(mint)}
    row = {"word": "coin burning", "definition": "to take old digital tokens out of existence"}
    assert "create|创造" not in hownet_opposites()
    assert "create|创造" in Predictor(**settings, parameters=WITHOUT).predict(**row).sememes
    result = Predictor(**settings).predict(**row)
    assert ("create|创造" in result.sememes, "money|货币" in result.sememes) == (False, True)
    assert Predictor(**settings, top=1).predict(**row).kdml == result.kdml


def test_the_batch_makes_no_difference(starter, vectors, corrected):
    predictor = Predictor(**starter, vectors=vectors, lexicon=corrected(PUT, TRUSTED))
    rows = [CALL, "qzxv", {"word": "rogue device", "definition": "a phone that is not known to be safe"}, "fruit tree"]
    assert predictor.predict_many(rows) == [predictor.predict_many([row])[0] for row in rows]


@pytest.mark.parametrize(("number", "most"), [("1", 2), ("2", 2), ("3", 3)])
def test_few_of_twenty_opposites_take_the_corrected_sememe(real_data, minilm, home, corrected, number, most):
    """The pairs are model-written and model-labelled."""
    (home / "settings.toml").unlink()
    lines = Path(__file__).with_name("opposites.tsv").read_text("utf-8").splitlines()
    pairs = [pair for pair in csv.DictReader(lines, delimiter="\t") if pair["set"] == number]
    predictor = Predictor(lexicon=corrected(*((pair["word"], pair["kdml"], pair["definition"]) for pair in pairs)))
    results = predictor.predict_many([{"word": p["opposite"], "definition": p["its_definition"]} for p in pairs])
    wrong = [hownet_taxonomy().full_name(pair["sememe"]) for pair in pairs]
    taken = [(r.word, r.confidence) for r, sememe in zip(results, wrong, strict=True) if sememe in r.sememes]
    print(taken)
    assert len(taken) <= most
    # The held-out set has one confident miss, as docs/fusion.md says.
    assert sum(confidence >= 0.7 for _, confidence in taken) <= (number == "3")


def test_the_packaged_opposites_equal_the_published_triples(real_data):
    pairs = [(one, other) for one, others in hownet_opposites().items() for other in others]
    assert sorted(pair for pair in pairs if pair[0] < pair[1]) == [each[:2] for each in published_opposites()]
    assert all(one in hownet_taxonomy() and one in hownet_opposites()[other] for one, other in pairs)
