"""Counts HowNet's habits, and fits how much a prediction that disagrees with an entry speaks against it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from random import Random

import msgspec

from sfcw.grouping import grouped
from sfcw.lexicon import hownet_taxonomy
from sfcw.lexicon.doubts import ALL, HABITS_FILE, Counts, Habits, edges
from sfcw.lookup.audit import WEIGHTS_FILE, Audit, Entry
from sfcw.predictor import Predictor
from sfcw.sememes import Tree, parse_kdml
from sfcw.training.logistic import logistic

_EXAMPLES = 2000
_TRIES = 30


class Planter:
    """Gives an entry a wrong tree, made from those of other entries."""

    def __init__(self, entries: Sequence[Entry], chance: Random) -> None:
        self._entries, self._chance = entries, chance
        self._by_pos = grouped((entry.pos, entry) for entry in entries)
        self._by_root = grouped((entry.sememes[0], entry) for entry in entries)

    def any_tree(self, entry: Entry) -> Entry | None:
        return self.from_among(entry, self._entries)

    def same_pos(self, entry: Entry) -> Entry | None:
        return self.from_among(entry, self._by_pos[entry.pos])

    def same_root(self, entry: Entry) -> Entry | None:
        return self.from_among(entry, self._by_root.get(entry.sememes[0], ()))

    def other_root(self, entry: Entry) -> Entry | None:
        label = self._chance.choice(self._by_pos[entry.pos]).sememes[0]
        root, *others = parse_kdml(entry.kdml or "").roots
        tree = Tree((root._replace(label=label), *others))
        return None if label in entry.sememes else entry._replace(kdml=str(tree), sememes=tree.sememes)

    def from_among(self, entry: Entry, donors: Sequence[Entry]) -> Entry | None:
        """None if they all seem to have its own sememes."""
        drawn = self._chance.choices(donors, k=_TRIES) if donors else ()
        donor = next((other for other in drawn if {*other.sememes} != {*entry.sememes}), None)
        return donor and entry._replace(kdml=donor.kdml, sememes=donor.sememes)


def write_weights(predictor: Predictor) -> None:
    entries = [entry for entry in Audit(predictor).entries() if entry.kdml]
    HABITS_FILE.write_bytes(msgspec.json.encode(_habits(entries), order="sorted").replace(b"},", b"},\n") + b"\n")
    WEIGHTS_FILE.write_bytes(msgspec.json.encode(logistic(_examples(predictor, entries))) + b"\n")


def _habits(entries: Sequence[Entry]) -> Habits:
    trees = [parse_kdml(entry.kdml or "") for entry in entries]
    return Habits(
        heads=_counts((entry.sememes[0], entry.pos) for entry in entries if entry.pos),
        takes=_counts((parent, child.role) for tree in trees for parent, child in edges(tree) if child.role),
    )


def _counts(uses: Iterable[tuple[str, str]]) -> Counts:
    counts = defaultdict[str, Counter[str]](Counter)
    for (sememe, use), times in Counter(uses).items():
        for kind in (*hownet_taxonomy().lineage(sememe), ALL):
            counts[kind].update({use: times, ALL: times})
    return {kind: dict(own) for kind, own in counts.items()}


def _examples(predictor: Predictor, entries: Sequence[Entry]) -> Iterator[tuple[dict[str, float], float]]:
    """As many wrong as right: of synsets, of new words with a definition, and of new words alone."""
    chance = Random(0)
    planter, alone = Planter(entries, chance), Audit(predictor.with_options(backend="none"))
    situations = [
        (Audit(predictor), chance.sample(entries, _EXAMPLES)),
        (alone, [entry._replace(synset=None) for entry in chance.sample(entries, _EXAMPLES)]),
        (alone, [entry._replace(synset=None, definition=None) for entry in chance.sample(entries, _EXAMPLES // 2)]),
    ]
    for audit, sample in situations:
        for entry, predicted in audit.predictions(sample):
            wrong = chance.choice([planter.same_pos, planter.same_pos, planter.same_root, planter.other_root])(entry)
            right, planted = audit.features(entry, predicted), wrong and audit.features(wrong, predicted)
            if right and planted:
                yield from ((right, 0), (planted, 1))
