"""`HowNetDict` beside the real OpenHowNet, on a small dictionary in its format, and on words that no dictionary has."""

import copy
import inspect
import pickle

import anytree
import pytest

from sfcw import HowNetDict, SfcwError

DOCTOR = "{human|人:HostOf={Occupation|职位},domain={medical|医},{doctor|医治:agent={~}}}"
SENSES = [
    ("doctor", "noun", "医生", "noun", DOCTOR),
    ("doctor", "verb", "医治", "verb", "{doctor|医治}RMK=formal"),
    ("physician", "noun", "医生", "noun", DOCTOR),
    ("vet", "noun", "兽医", "noun", "{human|人:domain={medical|医},{doctor|医治:agent={~},patient={animal|兽}}}"),
    ("buy", "verb", "买", "verb", "{buy|买:possession={?}}"),
    ("sell", "verb", "卖", "verb", "{sell|卖}"),
    ("huge", "adj", "巨大", "adj", "{big|大}"),
    ("tiny", "adj", "微小", "adj", "{small|小}"),
    ("Tico", "noun", "哥斯达黎加人", "noun", '{human|人:belong="Costa Rica|哥斯达黎加",modifier={big|大}{small|小}}'),
    ("and", "coor", "和", "coor", "{FuncWord|功能词}"),
]
SEMEMES = (
    "human|人 Occupation|职位 medical|医 doctor|医治 animal|兽 buy|买 sell|卖 big|大 small|小 FuncWord|功能词 "
    "Costa_Rica|哥斯达黎加 AnimalHuman|动物"
)
TRIPLES = """human|人 hypernym AnimalHuman|动物
AnimalHuman|动物 hyponym human|人
buy|买 converse sell|卖
sell|卖 converse buy|买
big|大 antonym small|小
small|小 antonym big|大"""
CALLS = [
    "d['doctor'], d['医生'], d['000000004001'], len(d)",
    "d.has('vet'), d.has('vet', 'zh'), d.has('兽医', 'zh'), d.has('qzxv'), d.has('vet', 'fr')",
    "d.get_sense('doctor', pos='verb'), d.get_sense('医生', 'zh'), d.get_sense('医生', 'en')",
    "d.get_sense('and', pos='coor'), d.get_sense('and', 'en', 'noun')",
    "d.get_sense('医', strict=False), d.get_sense('i', 'en', 'adj', False), d.get_sense('vet', pos='n')",
    "d.get_all_senses(), d.get_en_words(), d.get_zh_words(), d.get_all_sense_pos(), d.get_all_synset_pos()",
    "[(s.No, s.en_word, s.en_grammar, s.zh_word, s.zh_grammar, s.Def, s.sememes) for s in d.get_all_senses()]",
    "[(s.get_sememe_tree(), s.get_sememe_tree(True), s.get_sememe_list()) for s in d.get_all_senses()]",
    "[(n, d.get_sememes_by_word('vet', expanded_layer=n)) for n in range(-1, 6)]",
    "[d.get_sememes_by_word('doctor', shape) for shape in ('list', 'dict', 'tree', 'other')]",
    "d.get_sememes_by_word('doctor', merge=True), d.get_sememes_by_word('qzxv')",
    "d.get_sememes_by_word('doctor', 'visual'), d.get_sememes_by_word('医生', 'visual', K=1)",
    "d.get_sememe('buy'), d.get_sememe('卖', 'zh'), d.get_sememe('卖', 'en'), d.get_sememe('Costa_R', strict=False)",
    "[(s.en, s.zh, s.en_zh, s.freq, s.get_senses()) for s in d.get_sememe('medical|医')]",
    "d.get_all_sememe_relations(), d.get_sememe_relation('human', '动物'), d.get_sememe_relation('动物', '人', True)",
    "d.get_sememe_relation('buy', 'sell'), d.get_sememe_relation('buy', 'big'), d.get_related_sememes('big', 'near')",
    "d.get_related_sememes('big', 'antonym'), d.get_related_sememes('buy', 'converse', return_triples=True)",
    "d.get_sense_synonyms(d['physician'][0])",
    "d.calculate_word_similarity('vet', 'qzxv'), d.calculate_word_similarity('vet', 'vet')",
    "d.get_nearest_words('physician', 'en', K=2), d.get_nearest_words('vet'), d.get_nearest_words('qzxv', 'en')",
    "d.get_nearest_words('兽医', 'zh', pos='noun', merge=True, K=1)",
    "[[(type(w), type(n)) for w, n in each] for each in d.get_nearest_words('vet', 'en', True, K=2).values()]",
]


def write_resources(folder):
    keys = ("No", "en_word", "en_grammar", "ch_word", "ch_grammar", "Def")
    # OpenHowNet takes no sense numbered below 3,378 for a neighbour.
    senses = {f"{n:012}": dict(zip(keys, (f"{n:012}", *sense), strict=True)) for n, sense in enumerate(SENSES, 4001)}
    uses = {name: sum(name in sense[-1] for sense in SENSES) for name in SEMEMES.split()}
    folder.mkdir(parents=True)
    (folder / "HowNet_dict_complete").write_bytes(pickle.dumps(senses))
    (folder / "sememe_all").write_bytes(pickle.dumps(uses))
    (folder / "sememe_triples_taxonomy.txt").write_text(TRIPLES, "utf-8")


@pytest.fixture
def theirs(tmp_path, monkeypatch):
    package = pytest.importorskip("OpenHowNet", reason="needs the extra `openhownet`")
    monkeypatch.setattr("OpenHowNet.Download.OPENHOWNET_RESOURCE_PATH", str(tmp_path))
    write_resources(tmp_path / "resources")
    real = package.HowNetDict()
    # These stand for its three pickles of similarity.
    senses = real.get_all_senses()
    real.sense_tree_dic = {sense.No: sense.get_sememe_tree(True).children[0] for sense in senses}
    labels = [*real.get_all_sememes(), "?"]
    real.sememe_sim_table = {(one, other): float(one == other) for one in labels for other in labels}
    real.sense_syn_dic = {}
    for sense in senses:
        real.sense_syn_dic.setdefault("_".join(sorted(map(repr, sense.get_sememe_list()))), []).append(sense.No)
    return real


def plain(value):
    """OpenHowNet's lists are in the order of sets."""
    if isinstance(value, anytree.Node):
        return "node", plain(value.name), value.role, plain(value.children)
    if isinstance(value, dict):
        return {str(plain(key)): plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return sorted(map(plain, value), key=str)
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return (type(value).__name__, repr(value)) if type(value).__name__ in ("Sense", "Sememe") else value


def test_the_same_calls_give_the_same_answers(theirs, capsys):
    ours = HowNetDict(kb="openhownet", backend="none", predict=False)
    capsys.readouterr()
    for call in CALLS:
        (expected, printed), (found, shown) = (
            (plain(eval(call, {"d": d})), capsys.readouterr().out) for d in (theirs, ours)
        )
        assert found == expected, call
        assert "visual" not in call or shown == printed


def test_every_method_has_its_signature(theirs):
    ours = HowNetDict(kb="openhownet")
    for real, own in (
        (theirs, ours),
        (theirs["vet"][0], ours["vet"][0]),
        (*theirs.get_sememe("buy"), *ours.get_sememe("buy")),
    ):
        for name, method in inspect.getmembers(real, inspect.ismethod):
            if not name.startswith("_") and "babelnet" not in getattr(own, name).__name__:
                expected, found = (inspect.signature(each).parameters.values() for each in (method, getattr(own, name)))
                assert [(p.name, p.default) for p in found] == [(p.name, p.default) for p in expected], name


def test_a_word_that_the_dictionary_lacks_is_predicted():
    hownet = HowNetDict(init_sim=True, init_babel=True, kb="starter")
    (sense,) = hownet.get_sense("horse doctor")
    assert (sense.origin, sense.en_word, hownet[sense.No]) == ("predicted", "horse doctor", [sense])
    assert hownet.get_sememes_by_word("horse doctor") == [{"sense": sense, "sememes": sense.get_sememe_list()}]
    assert hownet.get_sememe("human")[0] in sense.sememes
    assert "horse doctor" in hownet
    assert sense not in hownet.get_all_senses()
    assert hownet.calculate_word_similarity("horse doctor", "nurse") > hownet.calculate_word_similarity(
        "apple", "nurse"
    )
    assert len(hownet.get_nearest_words("horse doctor", "en", K=3)[sense]) == 3
    assert HowNetDict(kb="starter", predict=False).get_sense("horse doctor") == []


def test_an_annotated_sense_is_one_object_however_it_is_reached():
    hownet = HowNetDict(kb="starter")
    sense = hownet.get_sense("doctor", pos="noun")[0]
    assert sense in hownet.get_senses_by_sememe("human")
    assert sense in hownet.get_sense_synonyms(sense)
    assert hownet[sense.No] == [sense]
    assert hownet[""] == hownet["x" * 1000] == hownet[None] == []


def test_a_method_that_needs_babelnet_says_so():
    with pytest.raises(SfcwError, match="needs BabelNet's graph"):
        HowNetDict(kb="starter").get_related_synsets("apple")


def test_answers_can_be_pickled_and_copied():
    hownet = HowNetDict(kb="starter")
    for word in ("doctor", "horse doctor"):
        answer = hownet.get_sememes_by_word(word)
        for same in (pickle.loads(pickle.dumps(answer)), copy.deepcopy(answer)):
            assert repr(same) == repr(answer)
            assert same[0]["sense"].get_sememe_list() == same[0]["sememes"]
            assert repr(same[0]["sememes"][0].senses) == repr(answer[0]["sememes"][0].senses)


def test_similarity_is_by_meaning_and_a_sentence_is_no_word():
    hownet = HowNetDict(kb="starter")
    pair = "horse doctor", "nurse"
    assert hownet.calculate_word_similarity(*pair) == hownet.lookup.similarity(*pair, measure="meaning").similarity
    assert not hownet.has("the doctor is looking at my horse")


def test_a_class_that_no_sense_can_have_is_warned_of(caplog):
    assert HowNetDict(kb="starter").get_sense("doctor", pos="conj") == []
    assert 'kb="openhownet"' in caplog.text
