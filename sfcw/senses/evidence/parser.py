"""What a parser says of a word: its part of speech, the kind of name that it is in, and the words beside it."""

from typing import NamedTuple

from sfcw.languages import word_key
from sfcw.senses.evidence.names import begins_with_a_surname, kind_of_unlisted_name
from sfcw.senses.sense import Sense
from sfcw.senses.senselist import Features, SenseList
from sfcw.senses.sources.annotations import MARKS_OF_A_NAME

# The labels of OntoNotes and WikiNER, on which spaCy's models are trained, and in lower case jieba's.
_ENTITIES = {
    **dict.fromkeys(["PERSON", "PER", "nr"], "person"),
    **dict.fromkeys(["ORG", "nt"], "firm"),
    **dict.fromkeys(["GPE", "LOC", "FAC", "ns"], "place"),
    **dict.fromkeys(["PRODUCT", "WORK_OF_ART"], "product"),
}
_HUMAN = "human|人"
_ROOTS = {_HUMAN: "person", "InstitutePlace|场所": "firm", "organization|组织": "firm", "place|地方": "place"}


class Tags(NamedTuple):
    tag: str = ""
    """A universal part of speech, such as PROPN."""
    entity: str = ""
    is_doubted: bool = False
    """Whether the tag is too often wrong to rule senses out, and so is only weighed."""
    previous: str = ""
    following: str = ""

    @property
    def kind_of_name(self) -> str | None:
        return _ENTITIES.get(self.entity)


def features(listed: SenseList, word: str, tags: Tags) -> Features:
    found = Features(listed.shared(_of_tag, tags.tag)) if tags.is_doubted else {}
    # The user's own sense is not to be outweighed by a guess.
    if not any(kinds := listed.shared(_kinds_of_name)) or any(sense.own for sense in listed.senses):
        return found
    found |= listed.shared(_of_entity, tags.entity, tags.tag == "PROPN")
    lang = listed.senses[0].lang
    if word[0].isupper() or (not word.isascii() and begins_with_a_surname(listed.reader, word, lang)):
        for side, other in (("after", tags.previous), ("before", tags.following)):
            senses = listed.reader.annotations(word_key(other), lang) if len(other) > 1 else []
            if 2 * sum(_HUMAN in sememes for sememes in senses) > len(senses):
                found[f"a person, {side} a word for one"] = [kind == "person" for kind in kinds]
    return found


def _of_tag(listed: SenseList, tag: str) -> Features:
    classes = [sense.source if sense.source in ("names", "grammar") else sense.pos for sense in listed.senses]
    return {f"{own or 'no class'}, tagged {tag}": [each == own for each in classes] for own in dict.fromkeys(classes)}


def _of_entity(listed: SenseList, entity: str, is_proper: bool) -> Features:
    found = Features()
    kinds = listed.shared(_kinds_of_name)
    meant = _ENTITIES.get(entity)
    said = "in no entity"
    if meant:
        said = "in an entity" if entity.isupper() else "known as a name"  # by spaCy, or by jieba
    for sign in (said, "tagged as proper" if is_proper else "tagged as common"):
        found[f"an unlisted name, {sign}"] = [sense.source == "names" for sense in listed.senses]
        found[f"a name, {sign}"] = list(map(bool, kinds))
    if meant:
        found[f"of its kind, {said}"] = found[f"a {meant}, {said}"] = [kind == meant for kind in kinds]
    return found


def _kinds_of_name(listed: SenseList) -> list[str]:
    return list(map(_kind_of_name, listed.senses))


def _kind_of_name(sense: Sense) -> str:
    """Such as `person` or `firm`, or empty if the sense is not a name."""
    if sense.source == "names":
        return kind_of_unlisted_name(sense)
    if MARKS_OF_A_NAME.isdisjoint(sense.sememes):
        return ""
    return _ROOTS.get(sense.sememes[0], "product" if "SpeBrand|特定牌子" in sense.sememes else "other")
