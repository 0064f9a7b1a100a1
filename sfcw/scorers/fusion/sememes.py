"""Steps 3 and 4: the chance of each sememe on a row's shortlist; then, for the likeliest, again and as the root."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sfcw.lexicon import hownet_taxonomy
from sfcw.scorers.annotations import NO_PATH, Annotations, path_key
from sfcw.scorers.arrays import Array, Ints, pick, top
from sfcw.scorers.fusion.features import Features, NetworkInput, amount, odds, one_of, share
from sfcw.scorers.fusion.neighbours import Votes
from sfcw.scorers.fusion.network import Network
from sfcw.vectors.base import Floats

SHORTLIST, FINALISTS = 48, 16
RANKED = 112
"""Past the shortlist, sememes are ranked by the first guess alone."""

_SCORES_SHARE = 0.02
"""The weight in the first guess of each score that evidence gave directly, beside the neighbours' vote."""
_GAP = -9
_TOPS = ("entity|实体", "event|事件", "Attribute|属性", "AttributeValue|属性值", "ProperNoun", "Secondary Feature")


class Shortlist(NamedTuple):
    """`SHORTLIST` for each row. Gaps hold `no_part`."""

    sememes: Ints
    guesses: Floats
    scores: Features
    runners_up: Ints

    @classmethod
    def of(cls, votes: Votes, scores: dict[str, Array]) -> "Shortlist":
        known, rows = votes.known, np.arange(votes.size)[:, None]
        guesses = votes.for_sememes().astype(np.float32)
        for own in scores.values():
            guesses += np.float32(_SCORES_SHARE) * own.astype(np.float32, copy=False)
        sememes = top(guesses, RANKED)
        # A sememe that only hidden senses have is as unknown as one that the lexicon lacks.
        guesses = np.where(votes.visible.count(rows, sememes) > 0, pick(guesses, sememes), _GAP)
        room = ((0, 0), (0, RANKED - sememes.shape[1]))
        sememes, guesses = np.pad(sememes, room), np.pad(guesses, room, constant_values=_GAP)
        order = top(guesses, RANKED)
        sememes, guesses = pick(sememes, order), pick(guesses, order)
        columns = {name: share(pick(own, sememes[:, :SHORTLIST])) for name, own in scores.items()}
        columns["listed"] = guesses[:, :SHORTLIST] > _GAP
        sememes[guesses == _GAP] = known.no_part
        listed, runners_up = np.split(sememes, [SHORTLIST], axis=1)
        return cls(listed, guesses[:, :SHORTLIST].clip(0), Features.of_columns(columns), runners_up)

    def inputs(self, votes: Votes) -> NetworkInput:
        features = self.features(votes, np.broadcast_to(np.arange(SHORTLIST), self.sememes.shape))
        return NetworkInput(features, np.arange(votes.size).repeat(SHORTLIST), votes.neighbours.overview)

    def features(self, votes: Votes, places: Ints) -> Features:
        """The features of the sememes at these places of each row."""
        known, visible, sememes = votes.known, votes.visible, pick(self.sememes, places)
        rows = np.broadcast_to(np.arange(votes.size)[:, None], places.shape)
        uses, in_pos = visible.count_shaped(rows, sememes)
        as_root, as_root_in_pos = visible.count_shaped(rows, visible.part(rows, path_key(NO_PATH, sememes)))
        tops, depths, families = _taxonomy(known).take(self.sememes, axis=1, mode="clip")
        # Sememes with one parent are near synonyms or opposites, so evidence for one bears on the others.
        of_family = ((pick(families, places)[:, :, None] == families[:, None]) * self.guesses[:, None]).sum(axis=2)
        guesses = pick(self.guesses, places)
        columns = {
            "guess": share(guesses),
            "guess beside the best": guesses / self.guesses[:, :1].clip(1e-6),
            "place": amount(places) * 2,
            "family's guess": share((of_family - guesses).clip(0)),
            "frequency": np.log((visible.count(rows, sememes, own_language=True) + 0.3) / known.own_senses) / 6,
            "uses": amount(uses),
            "in this part of speech": (in_pos + 0.2) / (uses + 1),
            "as a root": (as_root + 0.1) / (uses + 0.5),
            "as a root in this part of speech": (as_root_in_pos + 0.1) / (in_pos + 0.5),
            "depth in the taxonomy": pick(depths, places) / 8,
            **one_of("under", _TOPS, pick(tops, places)),
        }
        scores = self.scores.take(rows * SHORTLIST + places)
        return Features.joined(votes.for_parts(rows, sememes).features, scores, Features.of_columns(columns))


def finalist_input(votes: Votes, shortlist: Shortlist, network: Network) -> tuple[Floats, Ints, NetworkInput]:
    """The shortlist's chances, the places of the likeliest, and those finalists' features for the next network."""
    chances = network(shortlist.inputs(votes)).reshape(-1, SHORTLIST) * (shortlist.sememes != votes.known.no_part)
    votes.refit(shortlist.sememes, chances)
    places = top(chances, FINALISTS)
    likely, rows = pick(chances, places), np.arange(votes.size).repeat(FINALISTS)
    roots = votes.visible.part(rows, path_key(NO_PATH, pick(shortlist.sememes, places).ravel()))
    as_root = votes.for_parts(rows, roots).features.prefixed("root")
    columns = {
        "odds": odds(likely),
        "chance": likely,
        "chance beside the best": likely / likely[:, :1].clip(1e-6),
        "others' chances": (chances.sum(axis=1, keepdims=True) - likely) / 4,
        "rank": np.broadcast_to(amount(np.arange(FINALISTS)) * 3, likely.shape),
    }
    items = Features.joined(shortlist.features(votes, places), as_root, Features.of_columns(columns))
    return chances, places, NetworkInput(items, rows, votes.neighbours.overview)


class Chances(NamedTuple):
    """Each row's shortlist, likeliest first."""

    sememes: Ints
    present: Floats
    root: Floats

    @classmethod
    def predict(cls, votes: Votes, shortlist: Shortlist, first: Network, second: Network) -> "Chances":
        chances, places, inputs = finalist_input(votes, shortlist, first)
        present, root = chances.copy(), np.zeros_like(chances)
        outputs = second(inputs).reshape(*places.shape, 2) * (pick(chances, places) > 0)[:, :, None]
        np.put_along_axis(present, places, outputs[:, :, 0], axis=1)
        np.put_along_axis(root, places, outputs[:, :, 1], axis=1)
        order = top(present, SHORTLIST)
        root /= root.sum(axis=1, keepdims=True).clip(1)
        return cls(pick(shortlist.sememes, order), pick(present, order), pick(root, order))

    def places(self, rows: Ints, labels: Ints) -> Ints:
        """Where each label is on its row's shortlist, or -1."""
        matches = self.sememes[rows] == labels[:, None]
        return np.where(matches.any(axis=1), matches.argmax(axis=1), -1)

    def at(self, rows: Ints, places: Ints) -> Floats:
        return np.asarray(self.present[rows, places] * (places >= 0))


@lru_cache(4)
def _taxonomy(known: Annotations) -> Ints:
    """For each sememe: which hierarchy it is in, how deep, and a number for its parent. One more stands for a gap."""
    lineages = [hownet_taxonomy().lineage(sememe) for sememe in (*known.sememes, "")]
    tops = [_TOPS.index(line[-1]) if line[-1] in _TOPS else -1 for line in lineages]
    parents = np.unique([line[:2][-1] for line in lineages], return_inverse=True)[1]
    return np.array([tops, list(map(len, lineages)), parents])
