"""Each source keeps its own index, and the combination behaves as one lexicon."""

import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sfcw import UserLexicon

DOG, TOOL, FISH = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}"


def versions(predictor):
    return [(len(layer), layer.version) for layer in predictor.knowledge.lexicon("en").layers]


def test_a_row_added_to_a_file_changes_only_its_last_layer(plain, table):
    rows = [(f"word{number}", "n", TOOL) for number in range(600)]
    before = versions(plain(kb=[table(*rows), "starter"]))
    after = versions(plain(kb=[table(*rows, ("dog", "n", FISH)), "starter"]))
    assert ([size for size, _ in after], after[:2]) == ([1156, 500, 101], before[:2])


def test_a_sense_added_in_one_language_leaves_the_other_as_it_was(plain, tmp_path):
    mine = UserLexicon(tmp_path / "mine.jsonl")
    mine.add("carp", FISH)
    before = versions(plain(kb="starter", lexicon=mine.file))
    mine.add("鲩", FISH)
    assert versions(plain(kb="starter", lexicon=mine.file)) == before


def test_a_large_lexicon_of_ones_own_settles_and_answers_the_same(plain, table, tmp_path):
    mine, kb = UserLexicon(tmp_path / "mine.jsonl"), table(("dog", "n", DOG), ("cat", "n", DOG), name="base.tsv")
    mine.add("dog", TOOL, replaces=DOG)
    mine.import_table(table(*((f"word{number}", "n", TOOL) for number in range(510))))
    before = versions(plain(kb=kb, lexicon=mine.file))
    mine.add("dog", FISH)
    mine.add("cat", FISH, replaces=DOG)
    predictor = plain(kb=kb, lexicon=mine.file)
    after, lexicon = versions(predictor), predictor.knowledge.lexicon("en")
    assert ([size for size, _ in after], after[:2]) == ([500, 2, 13], before[:2])
    results = predictor.predict_many(["dog", "cat", "word3", "word509"])
    assert [[sense.kdml for sense in result.senses] for result in results] == [[TOOL, FISH], [FISH], [TOOL], [TOOL]]
    assert lexicon.wordless == [500, 501]


def test_a_file_is_read_once_for_both_languages(plain, table, caplog):
    knowledge = plain(kb=table(("dog", "n", "{humn}"), ("狗", "n", DOG))).knowledge
    assert (len(knowledge.lexicon("en")), len(knowledge.lexicon("zh"))) == (1, 1)
    assert caplog.text.count("'humn'") == 1


ROWS = st.tuples(st.sampled_from("abcd"), st.sampled_from(["n", "v", ""]), st.sampled_from([DOG, TOOL, FISH]))


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(ROWS, min_size=1, max_size=6, unique=True), min_size=1, max_size=3))
def test_precedence_does_not_depend_on_which_source_is_largest(plain, tmp_path, tables):
    folder, expected = Path(tempfile.mkdtemp(dir=tmp_path)), []
    files = [folder / f"{number}.tsv" for number in range(len(tables))]
    for file, rows in zip(files, tables, strict=True):
        file.write_text("\n".join(["word\tpos\tkdml", *map("\t".join, rows)]), "utf-8")
        expected += [new for new in rows if not any(o[0] == new[0] and {o[1], new[1]} != {"n", "v"} for o in expected)]
    lexicon = plain(kb=files).knowledge.lexicon("en")
    found = [
        (word, lexicon.pos_of[number] or "", lexicon.annotation(lexicon.annotation_of[number]).kdml)
        for word in "abcd"
        for number in lexicon.senses_of(word)
    ]
    assert found == sorted(expected, key=lambda row: row[0])
    assert [sense.kdml for sense in lexicon.senses] == [s.kdml for layer in lexicon.layers for s in layer.senses]
    assert set(lexicon.wordless) == set(range(len(lexicon))).difference(*lexicon.by_word.values())
    assert len(set(lexicon.annotations)) == len(lexicon.annotations)
