import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.wordnet import IDS, OFFSETS

from sfcw.errors import InputError, RowError
from sfcw.languages import word_key
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri
from sfcw.thesauri.compiling import word_keys
from sfcw.thesauri.ids import looks_like_id, synset_id

DOG, TOOL, HUMAN = "{livestock|牲畜}", "{tool|用具}", "{human|人}"
CILIN = [
    "A 人",
    "Ae15A 医务人员",
    "Ae15A01= 医生 大夫\u3000郎中",
    "Ae15A02# 兽医 牙医",
    "Ae15A03@ 神医",
]


def fields_of(result):
    return {field.kind: [word.word for word in field.words] for field in result.explanation.fields}


@pytest.fixture
def english(plain, table, wordnet):
    words = {"hound": DOG, "mouse": "{beast|走兽}", "clamp": TOOL, "porcelain": TOOL, "country": "{place|地方}"}
    kb = table(*((word, "n", kdml) for word, kdml in words.items()), ("chase", "v", "{chase|追赶}"))
    return plain(kb=kb, thesaurus=wordnet, explain=True)


def test_a_synsets_fields(english):
    result = english.predict(IDS["puppy.n"])
    assert (result.word, result.definition, result.pos, result.backend) == ("puppy", "a young dog", "n", "wordnet")
    assert (result.kdml, result.central.field) == (DOG, "taxonomic")
    assert fields_of(result)["taxonomic"] == ["dog", "hound", "pooch", "animal", "beast"]
    assert fields_of(english.predict(IDS["huge.s"]))["synonym"] == ["big"]


@pytest.mark.parametrize(
    ("word", "row", "central"),
    [
        ("dog", {}, "hound"),
        ("Dogs", {}, "hound"),
        ("dog", {"definition": "a device for gripping"}, "clamp"),
        ("dogged", {"pos": "verb"}, "chase"),
        ("china", {}, "porcelain"),
        ("China", {}, "country"),
    ],
)
def test_a_words_sense_is_chosen_by_its_definition_class_and_case(english, word, row, central):
    assert english.predict(word, **row).central.word == central


def test_a_definition_that_fits_no_sense_takes_nothing_from_wordnet(english):
    assert english.predict("dog", "sausage served hot").status == "abstained"


@pytest.mark.parametrize(("form", "base"), [("mice", "mouse"), ("Hounds", "hound")])
def test_an_inflected_word_is_known_by_its_base(english, form, base):
    result = english.predict(form)
    assert (result.status, result.warnings) == ("known", [f"read as a form of {base!r}"])


@pytest.mark.parametrize(
    "spelling",
    [
        "wn:{:08}n",
        "WN:{}n",
        "{:08}-n",
        "{:08}n",
        "n{:08}",
        "eng-30-{:08}-n",
        "ｗｎ：{:08}ｎ",
        "dog.n.02",
        "dog#n#2",
        "dog%1:00:01::",
        "Clamp%1:00:00",
        "pwn-{:08}-n",
        "omw-cmn-{:08}-n",
        "ili-30-{:08}-n",
        "Synset('clamp.n.01')",
    ],
)
def test_the_spellings_of_a_synset(english, spelling):
    assert english.predict(spelling.format(OFFSETS["clamp.n"])).synset == IDS["clamp.n"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wn:00000001n", "does not exist"),
        ("dog.n.09", "does not exist"),
        ("dog.n.00", "does not exist"),
        ("dog%1:05:00::", "does not exist"),
        *((text, "not a synset id") for text in ("wn:dog", "bn:12n", "eng-20-02001223-n", "x.02084071.n", "dog%9:05")),
    ],
)
def test_a_wrong_id_is_an_error_and_never_a_word(english, text, cause):
    with pytest.raises(RowError, match=cause):
        english.predict(text)


@pytest.mark.parametrize("word", ["1920s", "U.S.A.", "3-D", "100%", "eng-lit", "12345678", "i386", "i18n"])
def test_a_word_with_digits_or_dots_is_not_an_id(word):
    assert not looks_like_id(word)


@given(st.text("wnb:.-#0123nas ", max_size=14) | st.from_regex(r"(wn:)?\d{8}-?[nvasr]", fullmatch=True))
def test_an_id_is_its_own_spelling(text):
    assert (found := synset_id(text)) is None or synset_id(found) == found


def test_a_satellites_name_counts_only_satellites(english):
    names = ["big.a.01", "big.a.02", "big.s.01"]
    assert [result.synset for result in english.predict_many(names)] == [IDS["big.a"], IDS["huge.s"], IDS["huge.s"]]


def test_an_archive_that_is_not_wordnet_is_refused(plain, write):
    with pytest.raises(InputError, match=r"fake\.zip is not an archive of WordNet"):
        plain(kb="starter", thesaurus=write("fake.zip", "text")).predict("pooch")


def test_the_real_wordnet(plain, real_data):
    predictor = plain()
    assert len(predictor.thesauri.wordnet) == 117_659
    spellings = ["wn:02084071n", "bn:00015267n", "dog.n.01", "domestic_dog.n.01", "02084071-n"]
    assert {(r.synset, r.babelnet) for r in predictor.predict_many(spellings)} == {("wn:02084071n", "bn:00015267n")}
    assert predictor.predict("huge.s.01").synset == predictor.predict("01387319-s").synset == "wn:01387319a"
    assert predictor.predict("geese").sememes == predictor.predict("goose", pos="n").sememes
    with pytest.raises(RowError, match=r"bn:99999999n.*pass a word and a definition"):
        predictor.predict("bn:99999999n")


def test_the_papers_example(sfcw, real_data):
    arguments = ("water meter", "--ignore-known", "--explain", "--json", "--scorer", "sfcw", "--fallback", "none")
    result = json.loads(sfcw("predict", *arguments).out)
    assert (result["status"], result["sememes"][:2]) == ("predicted", ["tool|用具", "measure|测量"])
    assert result["central"] == {"word": "meter", "field": "character"}


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_cilins_groups(plain, write, table, encoding):
    kb = table(("医生", "n", HUMAN), ("牙医", "n", HUMAN))
    predictor = plain(kb=kb, thesaurus=write("mine.txt", *CILIN, encoding=encoding), explain=True)
    synonym, related, alone = predictor.predict_many(["郎中", "獸醫", "神医"])
    assert (synonym.backend, fields_of(synonym)["synonym"]) == ("cilin", ["医生", "大夫"])
    assert ("synonym" in fields_of(related), fields_of(related)["related"]) == (False, ["牙医"])
    assert (alone.central.word, alone.central.field) == ("医生", "taxonomic")


@pytest.mark.parametrize("line", ["Ae15A01 = 医生 郎中", "Ae15A01＝医生、郎中", '"Ae15A01=","医生","郎中",,'])
def test_a_cilin_line_as_people_type_it(plain, write, table, line):
    predictor = plain(kb=table(("医生", "n", HUMAN)), thesaurus=write("mine.txt", "我的词林", line), explain=True)
    assert fields_of(predictor.predict("郎中"))["synonym"] == ["医生"]


@pytest.mark.parametrize("line", ["Ae15A0= 护士", "护士 看护"])
def test_a_bad_cilin_line_is_reported(plain, write, table, line):
    with pytest.raises(InputError, match=r"mine\.txt, line 6: expected a code"):
        plain(kb=table(("医生", "n", HUMAN)), thesaurus=write("mine.txt", *CILIN, line)).predict("郎中")


@pytest.mark.parametrize("line", ["hound, lap dog", "hound\tlap dog", '"hound";"lap dog"', "lap dog => hound"])
def test_a_users_own_groups_of_synonyms(plain, write, table, line):
    thesaurus = write("mine.txt", "# pets, lap dog", line, "sofa, couch")
    result = plain(kb=table(("hound", "n", DOG)), thesaurus=thesaurus, explain=True).predict("Lap-Dog")
    assert (result.kdml, fields_of(result)["synonym"]) == (DOG, ["hound"])


def test_a_chinese_word_splits_into_known_words_before_characters(plain, table):
    kb = table(("医生", "n", HUMAN), ("医", "v", "{doctor|医治}"), ("狗", "n", DOG))
    assert fields_of(plain(kb=kb, backend="none").predict("狗医生", explain=True))["character"] == ["狗", "医生"]


@pytest.mark.parametrize("thesaurus", ["cilin", "new-cilin"])
def test_the_real_cilin(plain, real_data, thesaurus):
    result = plain(thesaurus=thesaurus, ignore_known=True).predict("申雪")
    assert (result.status, result.central.field) == ("predicted", "synonym")


@pytest.mark.parametrize(
    ("known", "typed"),
    [
        ("医生", "醫生"),
        ("dog", "ＤＯＧ"),
        ("T恤", "ｔ恤"),
        ("cafe", "Café"),
        ("x-ray", "X–ray"),
        ("ice cream", "ice_\u200bcream"),
    ],
)
def test_the_spellings_of_a_word(plain, table, known, typed):
    result = plain(kb=table((known, "n", TOOL))).predict(typed)
    assert (result.status, result.word) == ("known", typed)


@given(st.text(min_size=1))
def test_every_word_has_a_key(word):
    assert word_key(word)


def test_cilin_by_word(plain, write, table):
    thesaurus = write("mine.txt", "郎中 1 Ae15A01=", "医生 2 Ae15A01= Ae15A02#", "兽医\tAe15A02#")
    predictor = plain(kb=table(("医生", "n", HUMAN)), thesaurus=thesaurus, explain=True)
    assert (
        fields_of(predictor.predict("郎中"))["synonym"] == fields_of(predictor.predict("兽医"))["related"] == ["医生"]
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"A":{"01=":["医生","郎中"]}}', "is JSON or XML"),
        ('[["医生", "郎中"]]', "is JSON or XML"),
        ('// exported\n[["医生", "郎中"]]', "is JSON or XML"),
        ('<?xml version="1.0"?>', "is JSON or XML"),
        ("02084071-n\t狗", "has synset ids"),
    ],
)
def test_a_thesaurus_in_another_format_is_refused(plain, write, table, line, cause):
    with pytest.raises(InputError, match=cause):
        plain(kb=table(("医生", "n", HUMAN)), thesaurus=write("mine.txt", line)).predict("郎中")


@pytest.mark.parametrize("name", ["my-cilin", "my-wordnet"])
def test_a_files_name_does_not_hide_it_from_english(plain, write, table, name):
    assert plain(kb=table(("hound", "n", DOG)), thesaurus=write(name, "hound, lap dog")).predict("lap dog").kdml == DOG


def test_cilins_classes_are_linked_concepts(write):
    cilin = Thesauri(Options(thesaurus=str(write("mine.txt", *CILIN)))).cilin
    starts, items = cilin.links("hypernym")
    parents = {
        concept.id: cilin.concept(items[starts[n]]).id for n, concept in enumerate(cilin) if starts[n] < starts[n + 1]
    }
    assert parents == {"Ae15A01": "Ae15A", "Ae15A02": "Ae15A", "Ae15A03": "Ae15A", "Ae15A": "Ae15", "Ae15": "Ae"}
    assert cilin.words(cilin.linked([cilin.number("Ae15A")], "hyponym"))[-2:] == ["牙医", "神医"]
    assert cilin.links("antonym").starts.tolist() == [0] * (len(cilin) + 1)


@given(st.lists(st.text("aB_- é\x01醫生ネ\u200b", min_size=1, max_size=4)))
def test_keys_in_bulk_are_each_words_own(words):
    assert word_keys(words) == [word_key(word) for word in words]


def test_every_kind_of_id_names_the_real_dog(plain, real_data):
    ids = ["dog%1:05:00::", "oewn-02086723-n", "wn31:02086723n", "i46360", "ili:i46360", "ili-30-02084071-n"]
    assert [result.synset for result in plain().predict_many(ids)] == ["wn:02084071n"] * len(ids)


def test_the_real_dictionaries(real_data):
    thesauri = Thesauri(Options())
    cedict, definitions = thesauri.cedict, thesauri.definitions
    assert [cedict.english(number) for number in cedict.concepts_of(word_key("領悟"))] == [
        ("understand",),
        ("comprehend",),
    ]
    assert "医生" in cedict.words(cedict.translated_as("doctor"))
    assert not any("[" in key for number in cedict.concepts_of("巫") for key in cedict.english(number))
    assert [definitions.concept(number).pos for number in definitions.concepts_of("鼓舞")] == ["v", "a"]
    assert thesauri.wordnet_in("zh").concepts_of("美丽")
    assert "狗" in thesauri.translations("dog", "en")[:2]
    assert thesauri.translations("医生", "zh")[0] == "doctor"
    assert thesauri.translations("dog", "en", definition="zzz qqq") == []
