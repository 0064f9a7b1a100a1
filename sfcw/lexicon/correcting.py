"""Turns a tree that a person accepted or edited, in a table or on the page, into a sense for their lexicon."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from sfcw.errors import ConflictError, InputError
from sfcw.languages import Pos, word_key
from sfcw.lexicon.changes import HINTS, UserSense
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.draft import Draft
from sfcw.lexicon.ids import SenseId
from sfcw.prediction import KnownSense, Prediction, nonempty
from sfcw.query import Query
from sfcw.sememes import Tree
from sfcw.thesauri.ids import looks_like_id

Scope = Literal["new", "word", "synset"]
Check = Callable[[Mapping[str, Any]], UserSense]


class Edit(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """A tree to keep, with a `definition` and a `pos` if the user gave those. An empty one clears it.

    `scope` makes it a `new` sense, or puts it in the place of the answer's sense for this `word` or its whole `synset`.
    Without a scope, a sense is replaced only if the row named it or its tree is accepted. `replace` means scope `word`.
    """

    kdml: str = ""
    definition: str | None = None
    pos: Pos | Literal[""] | None = None
    scope: Scope | None = None
    replace: bool = False


class Proposal(NamedTuple):
    sense: UserSense
    target: str | None = None
    """The id of the user's own sense that it is to replace."""


def propose(answer: Prediction, edit: Edit, draft: Draft, check: Check, own: UserSense | None = None) -> Proposal:
    """A new sense has only what the user said. One that takes a listed sense's place has that one's gloss as well.

    `own` is the user's sense that is on show, where that is no longer the answer's.
    """
    said = typed_facts(answer)
    own = own or own_sense(answer, draft)
    edited = _edited_facts(edit)
    scope = edit.scope or ("word" if edit.replace else _usual_scope(answer, edit, own))
    if scope == "new":
        return Proposal(check(said | edited))
    if answer.origin == "checked" and own is None and answer.sense and len(_tag(answer)) == UserSense.ID_LENGTH:
        raise ConflictError(f"that sense of {answer.word!r} is not in this lexicon")
    if scope == "synset" and not (answer.synset or answer.babelnet):
        raise InputError("this sense has no synset")
    ids = {"synset": answer.synset, "babelnet": answer.babelnet} if scope == "synset" else {}
    if own is not None:
        return _correcting_own(own, answer, edit, ids, check)
    facts = {"definition": answer.definition, "pos": answer.pos} | said | edited | ids | {"word": _lemma(answer)}
    replaced = (answer.synset or answer.babelnet) if ids else replaced_name(answer)
    return Proposal(replace(check(facts), replaces=replaced))


def _correcting_own(
    own: UserSense, answer: Prediction, edit: Edit, ids: dict[str, str | None], check: Check
) -> Proposal:
    """For an edit of the user's own sense. `ids` is empty unless the edit is meant for the answer's whole synset."""
    said, edited = typed_facts(answer), _edited_facts(edit)
    kept = {name: fact for name, fact in asdict(own).items() if fact}
    own_id = own.synset or own.babelnet
    if (own_id or not ids) and _changes_nothing(edited, own):
        return Proposal(own, own.id)
    if own_id and not ids and (edit.scope or edit.replace or word_key(_lemma(answer)) != word_key(own.word)):
        # The synset's other words keep the user's sense.
        facts = kept | said | edited | {"word": _lemma(answer), "synset": None, "babelnet": None}
        return Proposal(replace(check(facts), replaces=own_id))
    # The row only fills in what the user's sense lacks.
    sense = check(said | kept | edited | ids | {"word": own.word})
    replaced = (answer.synset or answer.babelnet) if ids else own.replaces
    return Proposal(replace(sense, replaces=replaced), own.id)


def _edited_facts(edit: Edit) -> dict[str, str]:
    texts = {name: text.strip() for name in ("definition", "pos") if (text := getattr(edit, name)) is not None}
    return texts | {"kdml": edit.kdml}


def beside_twin(proposal: Proposal, definition: str | None, draft: Draft) -> Proposal:
    """Adjusts a proposal whose listed sense the user has already replaced with the same tree: its "twin".

    If they typed another `definition`, it becomes a new sense beside the twin. Otherwise it is the twin itself.
    """
    sense, target = proposal
    twin = None if target else next((rival for rival in draft.rivals(sense) if rival.kdml == sense.kdml), None)
    if twin is None:
        return proposal
    if definition in (None, twin.definition):
        return Proposal(twin)
    return Proposal(replace(sense, replaces=None, synset=None, babelnet=None))


def present(proposal: Proposal, draft: Draft) -> UserSense | None:
    """The user's sense that already says what is proposed, even if it was accepted in another sentence."""
    sense, target = proposal
    if target and target != sense.id and target in draft.senses:
        return None
    same = (rival for rival in draft.rivals(sense) if (rival.kdml, rival.definition) == (sense.kdml, sense.definition))
    return draft.senses.get(sense.id) or next(same, None)


def typed_facts(answer: Prediction) -> dict[str, Any]:
    """What the row said, without what sfcw filled in."""
    typed = answer.typed
    row = Query.from_row(
        {"word": "-", "context": answer.context} | {n: typed[n] for n in (*HINTS, "pos") if n in typed}
    )
    is_given = answer.definition_source == "input" or not (typed or answer.definition_source)
    definition = typed.get("definition") or (answer.definition if is_given else None)
    facts = {"word": answer.word, "lang": answer.lang, "pos": row.pos, "definition": definition}
    return {name: fact for name, fact in (facts | {name: getattr(row, name) for name in HINTS}).items() if fact}


def own_sense(answer: Prediction | KnownSense, draft: Draft, word: str = "") -> UserSense | None:
    """The user's sense that an answer shows, even if it has since been changed or removed.

    The answer's tag is that sense's id, unless the sense has a synset. Then it is found by its synset and its tree.
    """
    if answer.origin != "checked":
        return None
    if isinstance(answer, Prediction):
        word = _lemma(answer) or answer.synset or answer.babelnet or ""
    senses = draft.ever(word)
    if found := senses.get(_tag(answer)):
        return found
    if answer.synset:
        alike = list(draft.ever(answer.synset).values())
    else:
        alike = [sense for sense in senses.values() if not answer.sense and sense.definition == answer.definition]
    # Of senses that look the same, it is the one with the row's sentence, or else the newest.
    alike = [sense for sense in reversed(alike) if sense.kdml == answer.kdml]
    said = typed_facts(answer) if isinstance(answer, Prediction) and len(alike) > 1 else {}
    return max(alike, key=lambda sense: (sense.id in draft.senses, _has_hints(sense, said)), default=None)


def replaced_name(answer: Prediction | KnownSense) -> str | None:
    """What goes in `replaces` for a listed sense: its id, its synset or, from a result that has neither, its tree."""
    if answer.sense or answer.synset or answer.origin not in ("annotated", "derived"):
        return answer.sense or answer.synset
    return answer.kdml or str(Tree.flat(answer.sememes))


def says_no_more(facts: Mapping[str, Any], sense: UserSense) -> bool:
    """Whether a row has nothing that could make it another sense than this one."""
    return all(facts.get(name) in (None, getattr(sense, name)) for name in ("definition", *HINTS))


def is_offered(answer: Prediction, kdml: str) -> bool:
    offered = filter(None, (answer.kdml, *(other.kdml for other in answer.alternatives)))
    return check_tree(kdml).kdml in (check_tree(tree).kdml for tree in offered)


def _has_hints(sense: UserSense, said: Mapping[str, Any]) -> bool:
    return all(said.get(name) == getattr(sense, name) for name in HINTS)


def _changes_nothing(edited: Mapping[str, str], own: UserSense) -> bool:
    facts = {**edited, "kdml": edited["kdml"] and check_tree(edited["kdml"]).kdml}
    return all((fact or None) == getattr(own, name) for name, fact in facts.items())


def _usual_scope(answer: Prediction, edit: Edit, own: UserSense | None) -> Scope:
    typed = nonempty(answer.typed)
    if edit.definition is not None and edit.definition.strip() != (answer.definition or ""):
        return "new"
    is_id = looks_like_id(str(typed.get("word", "")))
    if (is_id or "synset" in typed or "babelnet" in typed) and (answer.synset or answer.babelnet):
        return "synset" if is_id or "word" not in typed else "word"
    if "sense" in typed or (own and _leaves_no_doubt(answer, own)):
        return "word"
    return "word" if edit.kdml and is_offered(answer, edit.kdml) else "new"


def _leaves_no_doubt(answer: Prediction, own: UserSense) -> bool:
    """Whether the user's sense is the word's only one, or was written for this very row."""
    said = typed_facts(answer)
    # One that replaces a listed sense has that one's gloss, which the row never said.
    is_its_row = _has_hints(own, said) and (bool(own.replaces) or said.get("definition") == own.definition)
    return says_no_more(said, own) and (is_its_row or len(answer.senses) == 1)


def _tag(answer: Prediction | KnownSense) -> str:
    return SenseId.parse(answer.sense or "").tag


def _lemma(answer: Prediction) -> str:
    """The word that the answer's sense belongs to: `bank`, if the row's word is `banks`."""
    word, lemma = answer.word or "", SenseId.parse(answer.sense or "").lemma
    return lemma if lemma and word_key(lemma) != word_key(word) else word
