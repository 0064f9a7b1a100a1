from sfcw.lexicon import hownet_taxonomy
from sfcw.lexicon.halves import completed_names


def completed(**sets: str) -> dict[str, tuple[str, ...]]:
    taxonomy = hownet_taxonomy()
    given = [(word, tuple(map(taxonomy.full_name, names.split()))) for word, names in sets.items()]
    return dict(zip(sets, completed_names(given, taxonomy), strict=True))


def test_a_word_takes_the_sememe_whose_kin_it_resembles():
    found = completed(灯火="火", 电灯="电", 不滑="糙", 灯光="光", 光滑="光")
    assert (found["灯光"], found["光滑"]) == (("lights|光",), ("polished|光",))


def test_a_sememe_spelt_twice_gets_one_spelling():
    found = completed(乌干达人="人 乌干达", 安卡拉="土耳其")
    assert found == {"乌干达人": ("human|人", "Uganda|乌干达"), "安卡拉": ("Turkey|土耳其",)}


def test_full_and_unknown_names_stay():
    assert completed(灯光="polished|光 没有这个") == {"灯光": ("polished|光", "没有这个")}
