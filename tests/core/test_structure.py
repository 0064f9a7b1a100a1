import random

from sfcw.lexicon.structure import TreeFitter
from sfcw.sememes import parse_kdml

TREES = {
    "{human:{teach:agent={~}}}": 5,
    "{human:modifier={female}}": 3,
    "{teach:content={music}}": 1,
    "{place:{teach:location={~}},domain={education}}": 2,
    "{fact};{music}": 1,
}
FITTER = TreeFitter((kdml, parse_kdml(kdml).sememes, count) for kdml, count in TREES.items())


def fit(names: str) -> str | None:
    return FITTER.fit(dict.fromkeys(names.split(), 1.0))


def test_a_set_gets_the_tree_that_has_it():
    assert fit("teach human") == "{human:{teach:agent={~}}}"
    assert fit("teach place") == "{place:{teach:location={~}}}"


def test_what_the_nearest_tree_lacks_is_grafted_on_as_other_trees_have_it():
    assert fit("music female teach human") == "{human:{teach:agent={~},content={music}},modifier={female}}"
    assert fit("human novel") == "{human:RelateTo={novel}}"


def test_the_heaviest_sememe_is_the_root_when_no_tree_can_say():
    assert FITTER.fit({"new": 0.2, "newer": 0.9}) == "{newer:RelateTo={new}}"


def test_no_trees_give_no_tree():
    assert TreeFitter([]).fit({"human": 1.0}) is None


def test_a_tree_has_exactly_the_sememes_given():
    chance, names = random.Random(0), ["human", "teach", "female", "music", "place", "education", "fact", "novel"]
    for _ in range(200):
        weights = {name: chance.random() for name in chance.sample(names, chance.randint(1, len(names)))}
        assert set(parse_kdml(FITTER.fit(weights)).sememes) == set(weights)
