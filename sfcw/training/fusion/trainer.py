"""Fits each of fusion's networks on the outputs of the ones before it."""

import gc
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sfcw.resources.progress import progress
from sfcw.scorers.arrays import pick
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.candidates import answer_input, as_sets, propose
from sfcw.scorers.fusion.evidence import GROUPS
from sfcw.scorers.fusion.growth import branch_input, grow
from sfcw.scorers.fusion.neighbours import Neighbours, Votes
from sfcw.scorers.fusion.network import Network
from sfcw.scorers.fusion.retrieval import Retrieved, retrieve
from sfcw.scorers.fusion.sememes import Chances, Shortlist, finalist_input
from sfcw.scorers.fusion.weights import Step
from sfcw.scorers.search.comparison import BATCH
from sfcw.training.fusion.examples import Examples
from sfcw.training.fusion.gold import GoldLabels
from sfcw.training.fusion.optimiser import LabelledInput, NetworkSize, fit_network

_log = logging.getLogger(__name__)

# Set by judgement, to keep a row well under a millisecond. No search was made.
_SIZES: dict[Step, NetworkSize] = {
    "neighbour": NetworkSize((64, 48, 32), 2),
    "sememe": NetworkSize((96, 64, 32), 3),
    "finalist": NetworkSize((192, 96, 48), 4),
    "branch": NetworkSize((96, 64, 32), 3),
    "answer": NetworkSize((96, 64, 32), 3),
}
_NEIGHBOUR_STEP = 6
"""A row has hundreds of neighbours, so one row in this many is enough for their network."""


class _Block(NamedTuple):
    """What is kept of a batch between one network and the next."""

    answers: GoldLabels
    neighbours: Neighbours
    shortlist: Shortlist


class FusionTrainer:
    def __init__(self, start: dict[Step, Network] | None = None) -> None:
        """Networks are fitted from random weights, or tuned from those of `start`."""
        self.networks: dict[Step, Network] = {}
        self._start = start

    def fit(self, examples: Callable[[int], Iterable[Examples]]) -> None:
        """`examples(n)` gives one in every n."""
        self._fit("neighbour", map(self._for_neighbour, _retrieved(examples(_NEIGHBOUR_STEP))))
        blocks = [self._block(*retrieved) for retrieved in _retrieved(examples(1))]
        self._fit("sememe", map(self._for_sememe, blocks))
        self._fit("finalist", map(self._for_finalist, blocks))
        chances = [self._chances(block) for block in progress(blocks, "Weighing sememes")]
        with_trees = [pair for pair in zip(blocks, chances, strict=True) if len(pair[0].answers.nodes.rows)]
        if with_trees:
            self._fit("branch", (self._for_branch(*pair) for pair in with_trees))
        self._fit("answer", map(self._for_answer, blocks, chances))

    def _fit(self, step: Step, batches: Iterable[LabelledInput]) -> None:
        _log.info("Fitting the %s network", step)
        self.networks[step] = fit_network(list(batches), _SIZES[step], self._start[step] if self._start else None)

    def _for_neighbour(self, retrieved: tuple[Retrieved, GoldLabels]) -> LabelledInput:
        found, answers = retrieved
        return LabelledInput(found.neighbours, answers.of_neighbours(found.neighbours.groups, found.annotations))

    def _block(self, found: Retrieved, answers: GoldLabels) -> _Block:
        neighbours = Neighbours.keep(found, self.networks["neighbour"](found.neighbours))
        shortlist = Shortlist.of(Votes(neighbours), found.scores)
        return _Block(answers, neighbours, shortlist)

    def _for_sememe(self, block: _Block) -> LabelledInput:
        labels = block.answers.of_sememes(block.shortlist.sememes)
        return LabelledInput(block.shortlist.inputs(Votes(block.neighbours)), labels)

    def _for_finalist(self, block: _Block) -> LabelledInput:
        _, places, inputs = finalist_input(Votes(block.neighbours), block.shortlist, self.networks["sememe"])
        return LabelledInput(inputs, block.answers.of_finalists(pick(block.shortlist.sememes, places)))

    def _chances(self, block: _Block) -> Chances:
        votes = Votes(block.neighbours)
        return Chances.predict(votes, block.shortlist, self.networks["sememe"], self.networks["finalist"])

    def _for_branch(self, block: _Block, chances: Chances) -> LabelledInput:
        votes, nodes = _refitted(block, chances), block.answers.nodes
        children, inputs = branch_input(votes, chances, nodes, np.flatnonzero(nodes.labels < len(votes.known.sememes)))
        return LabelledInput(inputs, block.answers.of_branches(children))

    def _for_answer(self, block: _Block, chances: Chances) -> LabelledInput:
        votes = _refitted(block, chances)
        branches = grow(votes, chances, self.networks["branch"]) if votes.known.grows_trees else as_sets(chances)
        candidates = propose(votes, chances, branches)
        labels = block.answers.of_candidates(candidates)
        return LabelledInput(answer_input(votes, chances, branches, candidates), labels)


def _retrieved(groups: Iterable[Examples]) -> Iterator[tuple[Retrieved, GoldLabels]]:
    for data, cases, answers in groups:
        gc.collect()  # the last situation's indexes and caches
        evidence = [group(data) for group in GROUPS.values()]
        for start in progress(range(0, len(cases), BATCH), "Gathering evidence"):
            found = retrieve(Batch(data, cases[start : start + BATCH]), evidence)
            yield found, GoldLabels(answers[start : start + BATCH], data.annotations)


def _refitted(block: _Block, chances: Chances) -> Votes:
    votes = Votes(block.neighbours)
    votes.refit(chances.sememes, chances.present)
    return votes
