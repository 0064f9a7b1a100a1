"""A sememe tree in plain English, for readers who do not know KDML."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sfcw.sememes.taxonomy import Taxonomy
from sfcw.sememes.tree import REFERENCES, Node, Tree
from sfcw.sememes.wording import FILLED_BY_HEAD, LINKS_UNDER, PREFIXES, ROLE_WORDS

REFERENCE_MEANINGS = {
    "~": "the thing being defined",
    "$": "the thing that the word is said of",
    "?": "something that the sentence supplies",
}
_PRONOUNS = {"~": "the thing defined", "$": "the thing described"}
_NEGATION, _PROPER_NAME = ("adjunct", "neg"), ("modifier", "ProperName")
_NOT_THINGS = ("event|事件", "AttributeValue|属性值")
_CLOSE_LINKS = ("of", "to", "to be", "consisting in")
"""These follow their sememe at once, with no comma."""
_SUBJECT_AFTER = {"which is": "~", "to be": "$"}
"""For each link that leads to an event, the reference that is the subject of the clause."""


class RoleWords(NamedTuple):
    meaning: str
    """What the node below the role is to the node above."""
    link: str
    """The words that join the two in a sentence."""


def role_words(role: str) -> RoleWords:
    return RoleWords(*ROLE_WORDS.get(role, (f"the {role}", f"with the {role}")))


def paraphrase(tree: Tree, taxonomy: Taxonomy | None = None) -> str:
    """Such as: A kind of “tool”, which is used for “measure” (with the content “water”).

    With a taxonomy, an event or a quality is not called a kind of anything.
    """
    sentence = "; also ".join(_definition(root, taxonomy) for root in tree.roots)
    return f"{sentence[0].upper()}{sentence[1:]}."


def glossary(tree: Tree) -> dict[str, str]:
    """What each role and reference in the tree means, in reading order."""
    meanings = {}
    for node in (node for root in tree.roots for _, node in root.walk()):
        if node.role:
            meanings[node.role] = role_words(node.role).meaning
        if node.label in REFERENCE_MEANINGS:
            meanings[node.label] = REFERENCE_MEANINGS[node.label]
    return meanings


def _definition(root: Node, taxonomy: Taxonomy | None) -> str:
    if _english(root) == "FuncWord" and root.children:
        return f"a {_name(root)} that marks {' and '.join(map(_function, root.children))}"
    marks = set(map(_mark, root.children))
    is_thing = not taxonomy or taxonomy.lineage(root.label)[-1] not in _NOT_THINGS or _is_scale(root)
    if _PROPER_NAME in marks:
        opening = "the name of"
    else:
        opening = "a kind of" if is_thing and marks.isdisjoint(PREFIXES) else "it means"
    head, clauses = _described(root)
    return ", ".join([f"{opening} {head}", *clauses])


def _function(node: Node) -> str:
    """What a function word marks. It is not itself negated, or a result: it says that something else is."""
    if _mark(node) == _NEGATION:
        return "negation"
    return role_words(node.role).meaning.partition(";")[0] if node.role and node.label == "?" else _phrase(node)


def _phrase(node: Node) -> str:
    head, clauses = _described(node)
    return f"{head} ({', '.join(clauses)})" if clauses else head


def _described(node: Node) -> tuple[str, list[str]]:
    """The node's name with the words just before and after it, such as `very`, and the clauses that say the rest."""
    marks = set(map(_mark, node.children))
    head = [*(word for mark, word in PREFIXES.items() if mark in marks), _name(node)]
    clauses = list(_clauses(node, [child for child in node.children if _mark(child) not in PREFIXES]))
    if close := next((clause for clause in clauses if clause[0] in _CLOSE_LINKS), None):
        clauses.remove(close)
        head += close
    return " ".join(head), list(map(" ".join, clauses))


def _clauses(parent: Node, children: Sequence[Node]) -> Iterator[tuple[str, str]]:
    """Each clause as its linking words and the phrase that follows them."""
    for link, run in groupby(children, lambda child: _link(parent, child)):
        subject = _SUBJECT_AFTER.get(link)
        yield link, " and ".join(_taking_part(child, subject) if subject else _phrase(child) for child in run)


def _link(parent: Node, child: Node) -> str:
    if not child.role:
        return "which is" if _roles_of("~", child) else "to do with"
    if child.label == "~":
        return f"such that what is {_as_filled(child.role)} it is"
    if child.role == "scope" and _is_scale(parent):
        return "consisting in"
    link = LINKS_UNDER.get((_english(parent), child.role)) or role_words(child.role).link
    # Where `$` takes part in the event, the clause is passive: `quotable` is able to be quoted, not able to quote.
    return "to be" if (child.role, link) == ("scope", "to") and _roles_of("$", child) else link


def _taking_part(event: Node, subject: str) -> str:
    """The subject's part in the event, which turns the role round: `{fight:TimeBefore={~}}` is before the fight."""
    is_negated = _NEGATION in map(_mark, event.children)
    rest = [child for child in event.children if _mark(child) != _NEGATION and not _is_bare(subject, child)]
    parts = " and ".join(map(_as_filled, _roles_of(subject, event)))
    return f"{'not ' * is_negated}{parts} {_phrase(event._replace(children=tuple(rest)))}"


def _as_filled(role: str) -> str:
    return FILLED_BY_HEAD.get(role) or f"{role_words(role).meaning} in"


def _roles_of(reference: str, event: Node) -> list[str]:
    return [child.role for child in event.children if child.role and _is_bare(reference, child)]


def _is_bare(reference: str, node: Node) -> bool:
    return node.label == reference and bool(node.role) and not node.children


def _is_scale(node: Node) -> bool:
    """Whether it is a sememe such as `PropertyValue`, which says little until its scope is given."""
    return _english(node).endswith("Value")


def _mark(node: Node) -> tuple[str, str]:
    """Its role and its English name. The name is empty if it has children or is quoted."""
    return node.role or "", "" if node.children or node.quoted else _english(node)


def _english(node: Node) -> str:
    return node.label.partition("|")[0]


def _name(node: Node) -> str:
    return _PRONOUNS.get(node.label, "something") if node.label in REFERENCES else f"“{_english(node)}”"
