import pytest

from sfcw import Lookup
from sfcw.corrections.user import UserLexicon
from sfcw.sememes import parse_kdml

DOCTOR, LAND, ROOK = "{human|人:{doctor|医治:agent={~}}}", "{LandVehicle|车}", "{part|部件:whole={tool|用具}}"
# 兼类 is a made-up word with the senses of all the others.
SENSES = "兼类 3 2 人 医治 1 车 2 部件 用具"
SETS = {"兼类": "人 医治 车 部件 用具", "医生": "人 医治", "车辆": "车", "汽车": "车", "杂类": "人 医治 车"}


@pytest.fixture
def sets(write):
    return write("sets.txt", *(line for pair in SETS.items() for line in pair))


@pytest.fixture
def kb(write, sets, table):
    return [write("senses.txt", SENSES), sets, table(("medic", "n", DOCTOR), ("car", "n", LAND), ("rook", "n", ROOK))]


@pytest.fixture
def real(plain, real_data, packaged_notes):
    return plain()


def trees(result):
    return [sense.kdml for sense in result.senses]


def test_a_words_own_senses_stand_in_place_of_its_merged_set(plain, kb):
    result = plain(kb=kb, backend="none").predict("兼类")
    assert trees(result) == [DOCTOR, LAND, ROOK]
    assert (result.status, result.kdml, result.warnings) == ("known", DOCTOR, [])
    assert all(sense.origin == "derived" and 0 < sense.confidence < 1 for sense in result.senses)


def test_a_merged_set_stays_whole(plain, kb):
    assert [len(sense.sememes) for sense in plain(kb=kb, backend="none").predict("杂类").senses] == [3]


def test_a_set_of_one_sense_stays_whole(plain, kb):
    assert trees(plain(kb=kb, backend="none").predict("醫生")) == [DOCTOR]


def test_with_no_trees_a_set_stays_as_it_is(plain, sets):
    (sense,) = plain(kb=sets).predict("兼类").senses
    assert (sense.kdml, len(sense.sememes), sense.origin, sense.confidence) == (None, 5, "annotated", 1)


def test_missing_dictionaries_are_done_without_and_said_so(plain, kb):
    result = plain(kb=kb).predict("兼类")
    assert (len(result.senses), "CC-CEDICT" in " ".join(result.warnings)) == (3, True)


def test_a_correction_takes_the_place_of_a_derived_sense_and_an_addition_leads(plain, kb, tmp_path):
    file, fish, bird = tmp_path / "mine.jsonl", "{fish|鱼}", "{bird|禽}"
    predictor = plain(kb=kb, backend="none", lexicon=file)
    first, second, third = trees(plain(kb=kb, backend="none").predict("兼类"))
    UserLexicon(file, kb=kb, backend="none").add("兼类", fish, replaces=second)
    assert trees(predictor.predict("兼类")) == [first, fish, third]
    UserLexicon(file).add("兼类", bird)
    assert trees(predictor.predict("兼类")) == [bird, first, fish, third]


def test_a_sentence_leaves_some_chance_that_no_listed_sense_is_meant(plain, kb):
    rows = [{"word": "兼类", "context": text} for text in ("他请兼类给病人看病。", "没有这个词", "兼类", "a" * 4000)]
    for senses in plain(kb=kb, backend="none").rank_senses(rows):
        chances = [sense.chance for sense in senses]
        assert (len(senses), chances == sorted(chances, reverse=True), 0 < sum(chances) < 1) == (3, True, True)


def test_look_ups_see_each_sense(plain, kb):
    lookup = Lookup(plain(kb=kb, backend="none"))
    comparison = lookup.similarity("兼类", "car", measure="sememes")
    assert (comparison.similarity, comparison.first.kdml, comparison.first.origin) == (1, LAND, "derived")
    nearest = lookup.neighbours("汽车", measure="sememes")
    assert [found.second.word for found in nearest] == ["车辆", "兼类", "杂类"]
    assert nearest == [lookup.similarity("汽车", found.second.word, measure="sememes") for found in nearest]


@pytest.mark.parametrize(
    ("word", "root"),
    [
        ("人", "human|人"),
        ("看", "look|看"),
        ("车", "LandVehicle|车"),
        ("車", "LandVehicle|车"),
        ("苹果", "fruit|水果"),
        ("灯光", "lights|光"),
        ("光滑", "polished|光"),
        ("跑", "run|跑"),
        ("睡觉", "sleep|睡"),
        ("太阳", "celestial|天体"),
        ("饿", "HungryThirsty|饥渴"),
        ("酸", "sour|酸"),
    ],
)
def test_an_everyday_word_has_its_everyday_sense_first(real, word, root):
    first = real.rank_senses([word])[0][0]
    assert (parse_kdml(first.kdml).root, bool(first.definition), bool(first.pos)) == (root, True, True)


@pytest.mark.parametrize("word", ["妈妈", "奶奶"])
def test_a_derived_tree_does_not_repeat_its_root(real, word):
    assert len(parse_kdml(real.rank_senses([word])[0][0].kdml).roots) == 1


def test_every_sense_of_hownets_own_split_is_listed_with_all_its_sememes(real, real_data):
    lines = (real_data / "data" / "Word_Sense_Sememe_File.txt").read_text("utf-8").replace("爱恋", "恋爱").splitlines()
    for word, _, *rest in map(str.split, lines[::7]):
        listed = real.rank_senses([{"word": word, "lang": "zh"}])[0]
        sets = [{name.rpartition("|")[2] for name in parse_kdml(s.kdml).sememes} for s in listed if s.kdml]
        while rest:
            size, *rest = rest
            own, rest = set(rest[: int(size)]), rest[int(size) :]
            assert own in sets, word


@pytest.mark.parametrize(
    ("row", "sememe"),
    [
        ({"word": "花", "pos": "v"}, "spend|花费"),
        ({"word": "车", "pos": "v"}, "cut|切削"),
        ({"word": "成立", "context": "这家公司是去年在上海成立的。"}, "establish|建立"),
        ({"word": "头", "context": "他养了三头牛。"}, "NounUnit|名量"),
        ({"word": "头", "context": "他的头很疼。"}, "head|头"),
        ({"word": "点", "context": "他點了一支蠟燭。", "pos": "v"}, "lighting|点燃"),
    ],
)
def test_a_part_of_speech_or_a_sentence_chooses_the_sense(real, row, sememe):
    assert sememe in real.rank_senses([row])[0][0].sememes


def test_an_export_is_the_same_from_memory_and_from_workers_and_follows_the_notes(sfcw, real, home, monkeypatch):
    command = ("data", "export", "hownet-senses", "starter", "--lang", "zh")
    first = sfcw(*command).out
    assert sfcw(*command).out == first != sfcw(*command, "--notes", "none").out
    for memory in (home / "indexes").glob("*.answers*"):
        memory.unlink()
    monkeypatch.setattr("sfcw.bulk.sets._CHUNKS_PER_WORKER", 1)
    monkeypatch.setattr("sfcw.bulk.crew.cores", lambda: 2)
    assert sfcw(*command).out == first


def test_an_export_of_the_defaults_has_trees_and_glosses(sfcw, real, tmp_path):
    out = tmp_path / "senses.jsonl"
    assert sfcw("data", "export", "hownet-senses", "babelsememe", "--lang", "zh", "-o", out).status == 0
    exported = real.with_options(kb=[out], notes="none").predict("苹果")
    assert (exported.kdml, exported.definition) == ("{fruit|水果}", real.predict("苹果").definition)
