"""The fusion scorer: its steps in order, each a network over a batch."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace

from sfcw.fields import Case
from sfcw.languages import HOWNET
from sfcw.scorers.base import ScorerContext, Verdict
from sfcw.scorers.fusion.batch import FIELD_KINDS, Batch, FusionData
from sfcw.scorers.fusion.candidates import answer_input, as_sets, propose
from sfcw.scorers.fusion.evidence import GROUPS
from sfcw.scorers.fusion.growth import grow
from sfcw.scorers.fusion.neighbours import Neighbours, Votes
from sfcw.scorers.fusion.opposites import with_opposites
from sfcw.scorers.fusion.retrieval import retrieve
from sfcw.scorers.fusion.sememes import Chances, Shortlist
from sfcw.scorers.fusion.twins import Near, Twin, Twins
from sfcw.scorers.fusion.verdicts import SememeOutputs, TreeOutputs, rankings_of, verdicts
from sfcw.scorers.fusion.weights import Weights, packaged_weights
from sfcw.scorers.search import Search
from sfcw.scorers.search.comparison import BATCH

OPTIONAL = (*GROUPS, "editing", "opposites")
"""What `fusion.without` can switch off."""
_RANKED_APART = 30
_NAME = "|".join(OPTIONAL)


class FusionParameters(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    without: Annotated[str, msgspec.Meta(pattern=f"^(({_NAME})(,({_NAME}))*)?$")] = ""
    """Groups of evidence to leave out, separated by commas."""


class Fusion:
    def __init__(self, context: ScorerContext) -> None:
        self._context, lang = context, context.lexicon.lang
        self._without = context.options.section("fusion", FusionParameters).without.split(",")
        own = Weights.read(Path(context.options.weights).expanduser()) if context.options.weights else None
        self._networks = (own if own and own.lang == lang else packaged_weights(lang)).networks
        # On a first run a second process is building the Chinese lexicon for English, and the search for Chinese.
        # So this one begins with the other of the two.
        if HOWNET[lang].in_wordnet:
            context.shared(Search).open()
        self._data = FusionData.of(context, context.other_lexicon)
        self._evidence = [group(self._data) for name, group in GROUPS.items() if name not in self._without]
        self._twins = Twins(self._data)

    def prepare(self) -> None:
        """Opens now every index and dictionary that `score` would open on first use."""
        self._data.search.open()
        for group in self._evidence:
            group.prepare()

    def gather(self, cases: Sequence[Case]) -> None:
        for kind in (*FIELD_KINDS, "translation") if self._data.other else FIELD_KINDS:
            self._context.fields.gather(cases, kind)

    def score(self, cases: Sequence[Case], *, explain: bool) -> list[Verdict | None]:
        found: list[Verdict | None] = []
        doubted: list[tuple[int, Verdict, Twin]] = []
        for batch in self._batches(cases):
            own = self.by_networks(batch, explain=explain)
            doubted += [(len(found) + row, verdict, twin) for row, verdict, twin in self._doubted(batch, own)]
            found += own
        opinions = self.apart([(cases[row], twin) for row, _, twin in doubted])
        for (row, verdict, twin), apart in zip(doubted, opinions, strict=True):
            found[row] = with_opposites(verdict, twin, apart, explain=explain)
        return [verdict and verdict.consistent() for verdict in found]

    def by_networks(self, batch: Batch, *, explain: bool) -> list[Verdict | None]:
        """The verdicts before any is compared with a near twin."""
        sememes = self._find_sememes(batch)
        return list(verdicts(batch, sememes, self._make_trees(sememes.votes, sememes.chances), explain=explain))

    def apart(self, pairs: Sequence[tuple[Case, Twin]]) -> list[dict[str, float]]:
        """The chances of each row's likeliest sememes, if its twin were not in the lexicon."""
        batches = self._batches([replace(case, hidden=case.hidden | {twin.number}) for case, twin in pairs])
        rankings = (ranking for batch in batches for ranking in rankings_of(self._find_sememes(batch), _RANKED_APART))
        return [{each.sememe: each.score for each in ranking} for ranking in rankings]

    def _batches(self, cases: Sequence[Case]) -> Iterator[Batch]:
        return (Batch(self._data, cases[start : start + BATCH]) for start in range(0, len(cases), BATCH))

    def _doubted(self, batch: Batch, found: Sequence[Verdict | None]) -> Iterator[tuple[int, Verdict, Twin]]:
        """The rows whose verdict may have been copied from a near twin that means the opposite."""
        if "opposites" in self._without:
            return
        for row, (case, near, verdict) in enumerate(zip(batch.cases, Near.of(batch), found, strict=True)):
            # A user's own sense is always doubted: few others are like it, so the networks copy it most readily.
            twin = verdict and self._twins.find(case, near, verdict.sememes)
            if verdict and twin and (twin.is_contrary or twin.sense.own):
                yield row, verdict, twin

    def _find_sememes(self, batch: Batch) -> SememeOutputs:
        networks, retrieved = self._networks, retrieve(batch, self._evidence)
        votes = Votes(Neighbours.keep(retrieved, networks["neighbour"](retrieved.neighbours)))
        shortlist = Shortlist.of(votes, retrieved.scores)
        chances = Chances.predict(votes, shortlist, networks["sememe"], networks["finalist"])
        return SememeOutputs(retrieved.sense_votes, votes, chances, shortlist.runners_up)

    def _make_trees(self, votes: Votes, chances: Chances) -> TreeOutputs:
        votes.refit(chances.sememes, chances.present)
        branches = grow(votes, chances, self._networks["branch"]) if votes.known.grows_trees else as_sets(chances)
        candidates = propose(votes, chances, branches, editing="editing" not in self._without)
        qualities = self._networks["answer"](answer_input(votes, chances, branches, candidates))
        return TreeOutputs(branches, candidates, qualities)
