"""A sememe tree in plain English, for readers who do not know KDML."""

from typing import NamedTuple

from sfcw.sememes.tree import REFERENCES, Node, Tree


class RoleWords(NamedTuple):
    meaning: str
    """What the node below the role is to the node above."""
    link: str
    """The words that join the two in a sentence."""


_ROLES = {
    "AccordingTo": ("the basis", "according to"),
    "accompaniment": ("what goes with it", "along with"),
    "adjunct": ("what it qualifies", "qualifying"),
    "agent": ("the doer", "done by"),
    "aspect": ("the stage", "at the stage"),
    "belong": ("what it belongs to", "belonging to"),
    "beneficiary": ("the one who gains", "for the sake of"),
    "besides": ("the addition", "besides"),
    "cause": ("the cause", "because of"),
    "coagent": ("the fellow doer", "done together with"),
    "CoEvent": ("the event that it names", "amounting to"),
    "comment": ("the speaker's attitude", "with the attitude"),
    "concerning": ("the topic", "concerning"),
    "concession": ("what is conceded", "in spite of"),
    "condition": ("the condition", "on condition of"),
    "content": ("the content", "with the content"),
    "ContentProduct": ("the work created", "creating"),
    "contrast": ("the thing compared", "compared with"),
    "cost": ("the price", "at the cost of"),
    "degree": ("the degree", "to the degree"),
    "descriptive": ("the description", "described as"),
    "direction": ("the direction", "towards"),
    "distance": ("the distance", "at the distance"),
    "domain": ("the field", "in the field of"),
    "duration": ("the length of time", "lasting"),
    "emphasis": ("what is stressed", "stressing"),
    "equiv": ("the same thing", "namely"),
    "EventProcess": ("the course of events", "in the course of"),
    "except": ("the exception", "except"),
    "existent": ("the subject", "said of"),
    "experiencer": ("the one who undergoes it", "undergone by"),
    "frequency": ("how often", "as often as"),
    "host": ("the bearer", "as a property of"),
    "HostOf": ("the property borne", "having"),
    "instrument": ("the thing used", "using"),
    "isa": ("the class", "classed as"),
    "location": ("the place", "at"),
    "LocationFin": ("the destination", "going to"),
    "LocationIni": ("the starting place", "coming from"),
    "LocationThru": ("the way through", "going through"),
    "manner": ("the manner", "in the manner"),
    "material": ("the material", "made of"),
    "MaterialOf": ("what is made of it", "used to make"),
    "means": ("the means", "by means of"),
    "method": ("the method", "by the method"),
    "modifier": ("a quality", "that is"),
    "OfPart": ("the part", "with the part"),
    "partner": ("the other party", "with"),
    "PartOfTouch": ("the part touched", "touching"),
    "PartPosition": ("which part it is", "serving as the"),
    "patient": ("the thing affected", "affecting"),
    "PatientAttribute": ("the property changed", "changing the property"),
    "PatientPart": ("the part affected", "affecting the part"),
    "PatientProduct": ("the thing made", "making"),
    "PatientValue": ("the quality that results", "making it"),
    "PersonPro": ("the grammatical person", "in the person"),
    "PlaceSect": ("the kind of place", "on the level of"),
    "possession": ("the thing owned or passed on", "of"),
    "possessor": ("the owner", "owned by"),
    "purpose": ("the purpose", "for the purpose of"),
    "quantity": ("the amount", "in the amount"),
    "range": ("the extent", "to the extent of"),
    "RelateTo": ("something related", "related to"),
    "relevant": ("the thing concerned", "said of"),
    "restrictive": ("a restriction", "limited to"),
    "result": ("the result", "resulting in"),
    "ResultContent": ("the content that results", "resulting in the content"),
    "ResultEvent": ("the event brought about", "bringing about"),
    "ResultIsa": ("what it is made to be", "making it a"),
    "ResultWhole": ("the whole that results", "forming"),
    "scope": ("the respect", "in respect of"),
    "sequence": ("the place in an order", "in the position"),
    "source": ("the source", "from"),
    "SourceWhole": ("the whole that it comes from", "out of"),
    "StateFin": ("the final state", "ending as"),
    "StateIni": ("the first state", "starting as"),
    "succeeding": ("what follows", "followed by"),
    "target": ("the one addressed", "directed at"),
    "time": ("the time", "at the time of"),
    "TimeAfter": ("the earlier event", "after"),
    "TimeBefore": ("the later event", "before"),
    "TimeFeature": ("the kind of time", "in time that is"),
    "TimeFin": ("the end", "until"),
    "TimeIni": ("the start", "since"),
    "times": ("how many times", "as many times as"),
    "TimeSect": ("the unit of time", "spanning"),
    "whole": ("the whole", "of"),
}
REFERENCE_MEANINGS = {
    "~": "the thing being defined",
    "$": "the thing that the word is said of",
    "?": "something that the sentence supplies",
}
_PRONOUNS = {"~": "it", "$": "its object"}


def role_words(role: str) -> RoleWords:
    return RoleWords(*_ROLES.get(role, (f"the {role}", f"with the {role}")))


def paraphrase(tree: Tree) -> str:
    """Such as: A kind of “tool”, which is the thing used in “measure” (with the content “water”)."""
    parts = (", ".join([f"kind of {_name(root)}", *map(_clause, root.children)]) for root in tree.roots)
    return f"A {'; also a '.join(parts)}."


def glossary(tree: Tree) -> dict[str, str]:
    """What each role and reference in the tree means, in reading order."""
    meanings = {}
    for node in (node for root in tree.roots for _, node in root.walk()):
        if node.role:
            meanings[node.role] = role_words(node.role).meaning
        if node.label in REFERENCE_MEANINGS:
            meanings[node.label] = REFERENCE_MEANINGS[node.label]
    return meanings


def _clause(node: Node) -> str:
    if node.role:
        return f"{role_words(node.role).link} {_phrase(node)}"
    for child in node.children:
        if child.label == "~" and child.role:
            rest = node._replace(children=tuple(other for other in node.children if other is not child))
            return f"which is {role_words(child.role).meaning} in {_phrase(rest)}"
    return f"to do with {_phrase(node)}"


def _phrase(node: Node) -> str:
    return f"{_name(node)} ({', '.join(map(_clause, node.children))})" if node.children else _name(node)


def _name(node: Node) -> str:
    if node.label in REFERENCES:
        return _PRONOUNS.get(node.label, "something")
    return f"“{node.label.partition('|')[0]}”"
