"""Fits each of fusion's networks on what the ones before it answer."""

import gc
import logging
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sfcw.scorers.arrays import pick
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.candidates import answer_choices, as_sets, propose
from sfcw.scorers.fusion.growth import branch_choices, grow
from sfcw.scorers.fusion.neighbours import Neighbours, Votes
from sfcw.scorers.fusion.network import Network
from sfcw.scorers.fusion.sememes import Chances, Shortlist, finalist_choices
from sfcw.scorers.fusion.survey import Survey, open_evidence, survey
from sfcw.scorers.fusion.weights import Step
from sfcw.scorers.search.comparison import BATCH
from sfcw.storage.progress import progress
from sfcw.training.fusion.answers import Answers
from sfcw.training.fusion.examples import Examples
from sfcw.training.fusion.optimiser import Lesson, Size, fit_network

_log = logging.getLogger(__name__)

# Set by judgement, to keep a row well under a millisecond. No search was made.
_SIZES: dict[Step, Size] = {
    "neighbour": Size((64, 48, 32), 2),
    "sememe": Size((96, 64, 32), 3),
    "finalist": Size((192, 96, 48), 4),
    "branch": Size((96, 64, 32), 3),
    "answer": Size((96, 64, 32), 3),
}
_NEIGHBOUR_STEP = 6
"""A row has hundreds of neighbours, so one row in this many is enough for their network."""


class _Block(NamedTuple):
    """What is kept of a batch between one network and the next."""

    answers: Answers
    neighbours: Neighbours
    shortlist: Shortlist


class Trainer:
    def __init__(self, start: dict[Step, Network] | None = None) -> None:
        """Networks are fitted from random weights, or tuned from those of `start`."""
        self.networks: dict[Step, Network] = {}
        self._start = start

    def fit(self, examples: Callable[[int], Iterable[Examples]]) -> None:
        """`examples(n)` gives one in every n."""
        self._fit("neighbour", map(self._neighbour_lesson, _surveys(examples(_NEIGHBOUR_STEP))))
        blocks = [self._block(*surveyed) for surveyed in _surveys(examples(1))]
        self._fit("sememe", map(self._sememe_lesson, blocks))
        self._fit("finalist", map(self._finalist_lesson, blocks))
        chances = [self._chances(block) for block in progress(blocks, "Weighing sememes")]
        with_trees = [pair for pair in zip(blocks, chances, strict=True) if len(pair[0].answers.nodes.rows)]
        if with_trees:
            self._fit("branch", (self._branch_lesson(*pair) for pair in with_trees))
        self._fit("answer", map(self._answer_lesson, blocks, chances))

    def _fit(self, step: Step, lessons: Iterable[Lesson]) -> None:
        _log.info("Fitting the %s network", step)
        self.networks[step] = fit_network(list(lessons), _SIZES[step], self._start[step] if self._start else None)

    def _neighbour_lesson(self, surveyed: tuple[Survey, Answers]) -> Lesson:
        found, answers = surveyed
        return Lesson(found.neighbours, answers.of_neighbours(found.neighbours.groups, found.annotations))

    def _block(self, found: Survey, answers: Answers) -> _Block:
        neighbours = Neighbours.keep(found, self.networks["neighbour"](found.neighbours))
        shortlist = Shortlist.draw_up(Votes(neighbours), found.scores)
        return _Block(answers, neighbours, shortlist)

    def _sememe_lesson(self, block: _Block) -> Lesson:
        return Lesson(
            block.shortlist.choices(Votes(block.neighbours)), block.answers.of_sememes(block.shortlist.sememes)
        )

    def _finalist_lesson(self, block: _Block) -> Lesson:
        _, places, choices = finalist_choices(Votes(block.neighbours), block.shortlist, self.networks["sememe"])
        return Lesson(choices, block.answers.of_finalists(pick(block.shortlist.sememes, places)))

    def _chances(self, block: _Block) -> Chances:
        return Chances.weigh(
            Votes(block.neighbours), block.shortlist, self.networks["sememe"], self.networks["finalist"]
        )

    def _branch_lesson(self, block: _Block, chances: Chances) -> Lesson:
        votes, nodes = _refitted(block, chances), block.answers.nodes
        children, choices = branch_choices(
            votes, chances, nodes, np.flatnonzero(nodes.labels < len(votes.known.sememes))
        )
        return Lesson(choices, block.answers.of_branches(children))

    def _answer_lesson(self, block: _Block, chances: Chances) -> Lesson:
        votes = _refitted(block, chances)
        branches = grow(votes, chances, self.networks["branch"]) if votes.known.grows_trees else as_sets(chances)
        candidates = propose(votes, chances, branches)
        return Lesson(answer_choices(votes, chances, branches, candidates), block.answers.of_candidates(candidates))


def _surveys(groups: Iterable[Examples]) -> Iterator[tuple[Survey, Answers]]:
    for knowledge, cases, answers in groups:
        gc.collect()  # the last situation's indexes and caches
        evidence = open_evidence(knowledge)
        for start in progress(range(0, len(cases), BATCH), "Gathering evidence"):
            found = survey(Batch(knowledge, cases[start : start + BATCH]), evidence)
            yield found, Answers(answers[start : start + BATCH], knowledge.annotations)


def _refitted(block: _Block, chances: Chances) -> Votes:
    votes = Votes(block.neighbours)
    votes.refit(chances.sememes, chances.present)
    return votes
