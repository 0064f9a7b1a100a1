import pytest

from sfcw import Lookup
from sfcw.lexicon.user import UserLexicon
from sfcw.sememes import parse_kdml

DOCTOR, LAND, ROOK = "{human|人:{doctor|医治:agent={~}}}", "{LandVehicle|车}", "{part|部件:whole={tool|用具}}"
# 兼类 is a made-up word with the senses of all the others.
SETS = {
    "兼类": "人 医治 车 部件 用具",
    "医生": "人 医治",
    "大夫": "人 医治",
    "车辆": "车",
    "汽车": "车",
    "零件": "部件 用具",
}


@pytest.fixture
def sets(write):
    return write("sets.txt", *(line for pair in SETS.items() for line in pair))


@pytest.fixture
def kb(sets, table):
    return [sets, table(("medic", "n", DOCTOR), ("car", "n", LAND), ("rook", "n", ROOK))]


@pytest.fixture
def real(plain, real_data):
    return plain()


def trees(result):
    return [sense.kdml for sense in result.senses]


def test_a_merged_set_is_taken_apart_into_the_senses_that_other_words_have(plain, kb):
    result = plain(kb=kb, backend="none").predict("兼类")
    assert sorted(trees(result)) == sorted([DOCTOR, LAND, ROOK])
    assert (result.status, result.kdml, result.warnings) == ("known", result.senses[0].kdml, [])
    assert all(sense.origin == "derived" and 0 < sense.confidence < 1 for sense in result.senses)


def test_a_set_of_one_sense_stays_whole(plain, kb):
    assert trees(plain(kb=kb, backend="none").predict("醫生")) == [DOCTOR]


def test_with_no_trees_a_set_stays_as_it_is(plain, sets):
    (sense,) = plain(kb=sets).predict("兼类").senses
    assert (sense.kdml, len(sense.sememes), sense.origin, sense.confidence) == (None, 5, "annotated", 1)


def test_a_set_in_a_table_is_one_sense(plain, write, kb):
    own = write("own.csv", "word,sememes", "兼类,人 医治 车 部件 用具")
    assert [len(sense.sememes) for sense in plain(kb=[own, *kb], backend="none").predict("兼类").senses] == [5]


def test_missing_dictionaries_are_done_without_and_said_so(plain, kb):
    result = plain(kb=kb).predict("兼类")
    assert (len(result.senses), "without some dictionaries" in result.warnings[0]) == (3, True)


def test_a_correction_takes_the_place_of_a_derived_sense_and_an_addition_leads(plain, kb, tmp_path):
    file, fish, bird = tmp_path / "mine.jsonl", "{fish|鱼}", "{bird|禽}"
    predictor = plain(kb=kb, backend="none", lexicon=file)
    first, second, third = trees(plain(kb=kb, backend="none").predict("兼类"))
    UserLexicon(file).add("兼类", fish, replaces=second)
    assert trees(predictor.predict("兼类")) == [first, fish, third]
    UserLexicon(file).add("兼类", bird)
    assert trees(predictor.predict("兼类")) == [bird, first, fish, third]


def test_a_sentence_leaves_some_chance_that_no_listed_sense_is_meant(plain, kb):
    rows = [{"word": "兼类", "context": text} for text in ("他请兼类给病人看病。", "没有这个词", "兼类", "a" * 4000)]
    for senses in plain(kb=kb, backend="none").rank_senses(rows):
        chances = [sense.chance for sense in senses]
        assert (len(senses), chances == sorted(chances, reverse=True), 0 < sum(chances) < 1) == (3, True, True)


def test_look_ups_see_the_derived_senses(plain, kb):
    lookup = Lookup(plain(kb=kb, backend="none"))
    comparison = lookup.similarity("兼类", "car")
    assert (comparison.similarity, comparison.first.kdml, comparison.first.origin) == (1, LAND, "derived")
    nearest = lookup.neighbours("汽车")
    assert [found.second.word for found in nearest] == ["车辆", "兼类"]
    assert nearest == [lookup.similarity("汽车", found.second.word) for found in nearest]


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
        ("打", "beat|打"),
        ("睡觉", "sleep|睡"),
        ("太阳", "celestial|天体"),
        ("饿", "HungryThirsty|饥渴"),
        ("酸", "sour|酸"),
    ],
)
def test_an_everyday_word_has_its_everyday_sense_first(real, word, root):
    first = real.rank_senses([word])[0][0]
    assert (parse_kdml(first.kdml).root, bool(first.definition), bool(first.pos)) == (root, True, True)


@pytest.mark.parametrize(("word", "gloss"), [("腿", "leg"), ("胖", "fat"), ("妻子", "wife")])
def test_a_sense_has_the_gloss_that_agrees_with_it(real, word, gloss):
    assert real.rank_senses([word])[0][0].definition == gloss


@pytest.mark.parametrize("word", ["妈妈", "奶奶"])
def test_a_derived_tree_does_not_repeat_its_root(real, word):
    assert len(parse_kdml(real.rank_senses([word])[0][0].kdml).roots) == 1


@pytest.mark.parametrize("word", ["公路", "商船"])
def test_a_vaguer_translation_does_not_split_a_word_of_one_sense(real, word):
    assert len(real.rank_senses([word])[0]) == 1


def test_senses_keep_every_annotated_sememe_and_their_trees_show_them(real):
    lexicon = real.knowledge.lexicon("zh")
    entries = [lexicon.senses[number] for number in range(0, len(lexicon), 400)]
    entries = [entry for entry in entries if len(entry.words[0]) > 1]
    ranked = real.rank_senses({"word": entry.words[0], "lang": "zh"} for entry in entries)
    for entry, senses in zip(entries, ranked, strict=True):
        assert {sememe for sense in senses for sememe in sense.sememes} >= set(entry.sememes)
        assert all(parse_kdml(sense.kdml).sememes == sense.sememes for sense in senses)


@pytest.mark.parametrize(
    ("row", "sememe"),
    [
        ({"word": "花"}, "FlowerGrass|花草"),
        ({"word": "车", "pos": "v"}, "cut|切削"),
        ({"word": "成立", "context": "这家公司是去年在上海成立的。"}, "establish|建立"),
        ({"word": "头", "context": "他养了三头牛。"}, "NounUnit|名量"),
        ({"word": "头", "context": "他的头很疼。"}, "head|头"),
        ({"word": "点", "context": "他點了一支蠟燭。", "pos": "v"}, "lighting|点燃"),
    ],
)
def test_a_part_of_speech_or_a_sentence_chooses_the_sense(real, row, sememe):
    assert sememe in real.rank_senses([row])[0][0].sememes


def test_an_export_has_the_derived_senses_and_reads_back_with_them(sfcw, plain, kb, sets, tmp_path):
    out = tmp_path / "senses.csv"
    assert sfcw("data", "export", *kb, "--lang", "zh", "-o", out).status == 0
    assert plain(kb=out).predict("兼类").senses == plain(kb=kb).predict("兼类").senses
    assert '"merged":true' in sfcw("data", "export", sets).out
