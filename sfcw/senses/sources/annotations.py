"""The senses that a knowledge base, or the user's own lexicon, annotates."""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec.structs import replace

from sfcw.languages import Pos, word_key
from sfcw.lexicon import Lexicon, hownet_taxonomy
from sfcw.lexicon.ids import set_tag, tag_named, tags_of
from sfcw.prediction import NEARLY_SURE
from sfcw.sememes import Tree, parse_kdml
from sfcw.senses.sense import Sense

_POS_OF_CLASS: dict[str, Pos | None] = {
    "FuncWord|功能词": None,
    "surname|姓": "n",
    "entity|实体": "n",
    "Attribute|属性": "n",
    "event|事件": "v",
    "AttributeValue|属性值": "a",
}
MARKS_OF_A_NAME = frozenset(["ProperName|专", "SpeBrand|特定牌子", "surname|姓"])
_NAMED_ROOT = 10.0
"""Outweighs all else that `TreeFitter` chooses a root by."""


def annotated_senses(lexicon: Lexicon, numbers: Iterable[int], lang: str, lemma: str) -> list[Sense]:
    """In the lexicon's order, which is all that it tells of how common they are."""
    senses: dict[str, Sense] = {}
    entries = [lexicon.senses[number] for number in numbers]
    for entry, tag in zip(entries, tags_of(entries), strict=True):
        own = entry.own if entry.own and (entry.own.lang, word_key(entry.own.word)) == (lang, lemma) else None
        senses[tag] = Sense(
            lang=lang,
            lemma=lemma,
            tag=tag,
            source="knowledge",
            words=entry.words or ((own.word,) if own else ()),
            pos=entry.pos,
            pos_is_guess=entry.origin == "derived",
            definition=entry.definition,
            synset=entry.synset,
            babelnet=entry.babelnet,
            kdml=entry.kdml,
            sememes=entry.sememes,
            origin=entry.origin,
            confidence=entry.confidence,
            own=own,
            replaces=entry.took,
            former=entry.former,
            is_addition=entry.origin == "checked" and not entry.synset and all(s.is_addition for s in senses.values()),
            usage={"frequency": 1 / (1 + len(senses))} | _signs_of_use(lemma, () if entry.kdml else entry.sememes),
        )
    return list(senses.values())


def _signs_of_use(lemma: str, sememes: Sequence[str]) -> dict[str, float]:
    """HowNet's sets come in no order, so without notes only their sememes tell which is the everyday one."""
    names = [sememe.rpartition("|")[2] for sememe in sememes]
    signs = {
        "a sememe is named after it": lemma in names,
        "a sememe shares a character": not {*lemma}.isdisjoint("".join(names)),
        "a name": not MARKS_OF_A_NAME.isdisjoint(sememes),
        "a function word": "FuncWord|功能词" in sememes,
        "one sememe": len(names) == 1,
    }
    return dict.fromkeys(filter(signs.get, signs), 1.0)


def with_corrections(senses: Sequence[Sense]) -> list[Sense]:
    """Each of the user's senses takes the place of any that it replaces or repeats, and inherits what it lacks."""
    merged = list(senses)
    for own in (sense for sense in senses if sense.origin == "checked"):
        name = tag_named(own.own.replaces) if own.own and own.own.replaces else None
        replaced = [other for other in merged if _takes_place(own, other, name)]
        tags = tuple(filter(None, (*own.replaces, name, *(other.tag for other in replaced))))
        place = replaced[0] if replaced else own
        heir = replace(
            own,
            pos=own.pos or place.pos,
            definition=own.definition or place.definition,
            synset=own.synset or place.synset,
            replaces=tags,
            usage=place.usage,
            is_addition=own.is_addition and not (replaced or own.replaces or (name and not name.startswith("{"))),
        )
        merged = [heir if each is place else each for each in merged if each is place or each not in (own, *replaced)]
    return merged


def _takes_place(own: Sense, other: Sense, name: str | None) -> bool:
    if other.origin == "checked":
        # The user may have corrected a whole synset, and then that correction for one word.
        return bool(other.synset) and other.tag == name and not own.synset
    if name:
        return name in (other.kdml, other.tag)
    if other.sememes:
        return not other.kdml and other.tag == set_tag(own.sememes)
    return own.definition is not None and own.definition == other.definition


def with_tree(sense: Sense, lexicon: Lexicon) -> Sense:
    """A set with the tree that fits it best, under the root that its note names. Its root suggests its class."""
    if sense.kdml or not sense.sememes:
        return sense
    root = sense.note.kind if sense.note and sense.note.kind in sense.sememes else None
    if not (tree := lexicon.cached(_fitted, 1 << 14)(sense.sememes, root, None if root else sense.pos)):
        return sense
    return replace(
        sense,
        kdml=str(tree),
        sememes=tuple(tree.sememes),
        pos=sense.pos or (None if sense.note else usual_pos(tree.root)),
        pos_is_guess=sense.pos_is_guess or not sense.pos,
        origin="predicted" if sense.origin == "predicted" else "derived",
        confidence=sense.confidence and min(sense.confidence, NEARLY_SURE),
    )


def _fitted(lexicon: Lexicon, sememes: tuple[str, ...], root: str | None, pos: Pos | None) -> Tree | None:
    weights = {name: _NAMED_ROOT * (name == root) + (pos is not None and usual_pos(name) == pos) for name in sememes}
    if not (kdml := lexicon.fitter.fit(weights)):
        return None
    # A pruned tree of several roots, as for "mother or father", may repeat itself. One root with all sememes will do.
    tree = parse_kdml(kdml)
    branches = (Tree((each,)) for each in tree.roots)
    return next((branch for branch in branches if {*branch.sememes} == {*sememes}), tree)


@cache
def usual_pos(root: str) -> Pos | None:
    return next((_POS_OF_CLASS[name] for name in hownet_taxonomy().lineage(root) if name in _POS_OF_CLASS), None)


def rules_out(root: str, pos: Pos | None) -> bool:
    """An event or a quality can be named by any class of word, but a thing is no verb."""
    return pos == "v" and "entity|实体" in hownet_taxonomy().lineage(root)
