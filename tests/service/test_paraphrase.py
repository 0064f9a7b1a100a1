import pytest
from hypothesis import given
from support.trees import trees

from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.sememes import parse_kdml
from sfcw.sememes.paraphrase import glossary, paraphrase
from sfcw.sememes.roles import ROLES
from sfcw.sememes.wording import ROLE_WORDS

READINGS = {
    "{joyful|喜悦:adjunct={neg|否}}": "It means not joyful.",
    "{time|时间:{fight|争斗:TimeBefore={~}}}": "A kind of time, which is before fight.",
    "{time|时间:{fight|争斗:TimeAfter={~}}}": "A kind of time, which is after fight.",
    "{drill|练习:TimeBefore={perform|表演}}": "It means drill, before perform.",
    "{human|人:{believe|相信:adjunct={neg|否},agent={~}}}": "A kind of human, which is not the doer in believe.",
    "{obstruct|阻止:ResultEvent={burn|焚烧}}": "It means obstruct, so as to prevent burn.",
    "{CauseToDo|使动:ResultEvent={burn|焚烧}}": "It means CauseToDo, bringing about burn.",
    "{CauseNotToBe|使之非:PatientValue={wet|湿}}": "It means CauseNotToBe, so that something is no longer wet.",
    "{look|看:aspect={Vincapable|无力}}": "It means unable to look.",
    "{able|能:scope={quote|引用:content={$}}}": "It means able to be the object of quote.",
    "{able|能:scope={swim|游}}": "It means able to swim.",
    "{hot|热:degree={over|超}}": "It means excessively hot.",
    "{FuncWord|功能词:adjunct={neg|否}}": "A FuncWord that marks negation.",
    "{FuncWord|功能词:TimeBefore={?}}": "A FuncWord that marks what it precedes.",
    "{part|部件:PartPosition={leg|腿},whole={bird|禽}}": "A kind of part of bird, serving as the leg.",
    "{tool|用具:domain={medical|医},{measure|测量:content={water|水},instrument={~}}}": (
        "A kind of tool, in the field of medical, which is used for measure (with the content water)."
    ),
}


@pytest.mark.parametrize(("kdml", "reading"), READINGS.items())
def test_the_sentence_says_what_the_tree_says(kdml, reading):
    assert paraphrase(parse_kdml(kdml), hownet_taxonomy()).replace("“", "").replace("”", "") == reading


def test_each_role_has_its_words_and_the_glossary_is_in_reading_order():
    assert set(ROLES) <= set(ROLE_WORDS)
    tree = parse_kdml("{tool|用具:domain={medical|医},{measure|测量:content={water|水},instrument={~}}}")
    assert list(glossary(tree)) == ["domain", "content", "instrument", "~"]


@given(trees)
def test_the_sentence_leaves_out_no_sememe(tree):
    sentence = paraphrase(tree, hownet_taxonomy())
    assert all(f"“{sememe.partition('|')[0]}”" in sentence for sememe in tree.sememes)
