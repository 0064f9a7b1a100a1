"""A result that a person has corrected, imported into a lexicon or given as a knowledge base."""

import csv
import json

import pytest
from support.wordnet import IDS

from sfcw import UserLexicon

DOG, TOOL, FISH = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}"
DOCTOR = "{human|人:{doctor|医治:agent={~}}}"


@pytest.fixture
def kb(table):
    return table(("dog", "n", DOG), ("doctor", "n", DOCTOR), ("saw", "n", TOOL))


@pytest.fixture
def corrected(sfcw, write, kb, tmp_path):
    """Annotates a list, and then changes cells as a person would."""

    def correct(ending, changes):
        words, out = (
            write("words.txt", "dog", "tree doctor", "sled dog", "band saw", "qzxv", "xkcq"),
            tmp_path / f"o.{ending}",
        )
        sfcw("batch", words, "-o", out, "--kb", kb, "--scorer", "sfcw", "--fallback", "none", "--force")
        lines = out.read_text("utf-8-sig").splitlines()
        rows = map(json.loads, lines) if ending == "jsonl" else csv.DictReader(lines)
        rows = [row | {"Accept": ""} | changes.get(row["word"], {}) for row in rows]
        with out.open("w", encoding="utf-8", newline="") as stream:
            if ending == "jsonl":
                stream.writelines(json.dumps(row) + "\n" for row in rows)
            else:
                csv.writer(stream).writerows([rows[0], *(row.values() for row in rows)])
        return out

    return correct


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_import_takes_what_was_edited_or_accepted_and_says_what_it_left(sfcw, corrected, tmp_path, ending):
    out = corrected(ending, {"tree doctor": {"kdml": "{human}"}, "sled dog": {"Accept": "x"}, "qzxv": {"kdml": FISH}})
    mine = UserLexicon(tmp_path / "mine.jsonl")
    outcome = sfcw("lexicon", "import", out, "--lexicon", mine.file)
    expected = [("tree doctor", "{human|人}"), ("sled dog", DOG), ("qzxv", FISH)]
    assert (outcome.status, [(sense.word, sense.kdml) for sense in mine.senses()]) == (0, expected)
    assert "left 2 rows whose tree was neither edited nor accepted" in outcome.out
    assert "left 1 row without a tree" in outcome.out
    assert "left 3 rows already there" in sfcw("lexicon", "import", out, "--lexicon", mine.file).out
    mine.undo()
    assert mine.senses() == []


def test_a_row_corrected_again_replaces_its_first_correction(corrected, tmp_path):
    mine, of_role = UserLexicon(tmp_path / "mine.jsonl"), DOCTOR.replace("agent", "patient")
    for kdml in (TOOL, of_role):
        mine.import_table(corrected("csv", {"tree doctor": {"kdml": kdml}}))
    assert [sense.kdml for sense in mine.senses()] == [of_role]
    assert [change.predicted for change in mine.log()] == [DOCTOR, DOCTOR]


def test_a_row_at_fault_is_named_and_the_others_come_in(sfcw, corrected, tmp_path):
    changes = {"dog": {"kdml": "{anmal}"}, "sled dog": {"Accept": "maybe"}, "band saw": {"kdml": FISH, "Accept": "no"}}
    mine = UserLexicon(tmp_path / "mine.jsonl")
    outcome = sfcw("lexicon", "import", corrected("csv", changes | {"qzxv": {"kdml": FISH}}), "--lexicon", mine.file)
    assert (outcome.status, [sense.word for sense in mine.senses()]) == (1, ["qzxv"])
    assert "line 2: 'anmal' is not among HowNet's sememes (did you mean animal|兽" in outcome.err
    assert "line 4: 'maybe' under `accept` is neither yes nor no" in outcome.err
    assert "left 1 row marked as not accepted (line 5)" in outcome.out


@pytest.mark.parametrize("header", ["WORD,KDML,Status,Original KDML", "word,kdml,scorer,original_kdml"])
def test_a_result_is_still_one_after_its_header_is_changed(write, tmp_path, header):
    mine = UserLexicon(tmp_path / "mine.jsonl")
    mine.import_table(write("out.csv", header, f"carp,{FISH},Predicted,{DOG}", f"guess,{DOG},Predicted,{DOG}"))
    assert [sense.word for sense in mine.senses()] == ["carp"]


def test_every_row_of_a_table_of_ones_own_is_imported(write, plain, kb, tmp_path):
    mine = UserLexicon(tmp_path / "mine.jsonl")
    mine.import_table(write("own.csv", "Term,status,Tree,replaces", f"carp,draft,{FISH},", f"dog,,{TOOL},{DOG}"))
    results = plain(kb=kb, lexicon=mine.file).predict_many(["carp", "dog"])
    assert [[sense.kdml for sense in result.senses] for result in results] == [[FISH], [TOOL]]


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_as_a_knowledge_base_a_typed_tree_counts_and_a_guess_stays_one(corrected, plain, table, ending):
    out = corrected(ending, {"qzxv": {"kdml": FISH}, "sled dog": {"confidence": 0.42}})
    predictor = plain(kb=[out, table(("band saw", "n", FISH), name="later.tsv")])
    typed, guessed, outranked = predictor.predict_many(["qzxv", "sled dog", "band saw"])
    assert (typed.kdml, typed.origin, typed.confidence) == (FISH, "checked", 1)
    assert (guessed.kdml, guessed.origin, guessed.confidence) == (DOG, "predicted", 0.42)
    assert (outranked.kdml, outranked.origin) == (FISH, "annotated")


@pytest.mark.parametrize(("word", "synsets_tree"), [("dogger", DOG), ("DOG", DOG), ("dog", FISH)])
def test_a_correction_reaches_a_synset_only_through_one_of_its_words(write, plain, wordnet, word, synsets_tree):
    sense = {"kdml": DOG, "sememes": [DOG[1:-1]], "definition": "a tame animal that barks", "synset": IDS["dog.n"]}
    out = write("out.jsonl", json.dumps(sense | {"word": word, "status": "known", "senses": [sense], "kdml": FISH}))
    predictor = plain(kb=[out, write("trees.txt", f"{IDS['dog.n']}\tbn:00000001n\t={DOG}")], thesaurus=wordnet)
    assert (predictor.predict(word).kdml, predictor.predict("hound").kdml) == (FISH, synsets_tree)


def test_a_corrected_row_leaves_another_spelling_its_sense(write, plain, table):
    out = write("out.csv", "word,pos,status,kdml,original_kdml", f"EV,n,known,{TOOL},{FISH}")
    results = plain(kb=[out, table(("eV", "n", FISH))]).predict_many(["EV", "eV"])
    assert [result.kdml for result in results] == [TOOL, FISH]


@pytest.mark.parametrize(("word", "content"), [("dog", "no words"), ("狗", "only one sense")])
def test_a_language_left_without_a_knowledge_base_is_said_so(sfcw, table, write, tmp_path, word, content):
    kb, out = table((word, "n", DOG)), tmp_path / "out.jsonl"
    outcome = sfcw("batch", write("words.txt", "医生"), "-o", out, "--kb", kb, "--kb", "starter", "--scorer", "sfcw")
    warning = f"kb.tsv and starter have {content} in this language (zh); add --kb hownet"
    assert (warning in json.loads(out.read_text("utf-8"))["warnings"], warning in outcome.err) == (True, True)
