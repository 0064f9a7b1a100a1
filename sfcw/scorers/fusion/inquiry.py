"""fusion's steps, in order. Each gives features to one model and takes back its chances, for a whole batch at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from sfcw.backends.wordnet import WordNetBackend
from sfcw.fields import Case
from sfcw.languages import word_key
from sfcw.scorers.base import ScorerContext
from sfcw.scorers.fusion import candidates
from sfcw.scorers.fusion.branches import Branches
from sfcw.scorers.fusion.candidates import Candidate
from sfcw.scorers.fusion.dossier import Dossier, Kind
from sfcw.scorers.fusion.evidence import FIELD_KINDS, Witnesses
from sfcw.scorers.fusion.features import SememeFeatures, company_features, root_features
from sfcw.scorers.fusion.hints import CHANNELS, Hints
from sfcw.scorers.space import Description
from sfcw.scorers.space.arrays import Array, Ints
from sfcw.sememes.tree import REFERENCES, Path
from sfcw.vectors.base import Floats

Model = Callable[[Sequence[Floats]], list[Array]]
"""Chances for each of several tables of features."""

_ROOTS_GROWN = 3
_FAINTEST_ROOT = 0.08
_FAINTEST_BRANCH = 0.22
_DEEPEST, _WIDEST = 7, 12


@dataclass
class Inquiry:
    """What has been worked out for one query so far."""

    investigator: "Investigator"
    dossier: Dossier
    features: Floats
    chances: Array = field(default_factory=lambda: np.empty(0))
    """For each of the dossier's sememes, that it is in the answer."""
    root_chances: dict[str, float] = field(default_factory=dict)
    growth: dict[Path, float] = field(default_factory=dict)
    """For each path that was considered, its chance given its root."""

    @property
    def names(self) -> list[str]:
        return [self.dossier.traits.sememes[sememe] for sememe in self.dossier.sememes.tolist()]

    @property
    def chance_of(self) -> dict[str, float]:
        return dict(zip(self.names, self.chances.tolist(), strict=True))

    def company(self) -> tuple[Ints, Floats]:
        return company_features(self.dossier, self.features, self.chances)

    def roots(self) -> tuple[list[str], Floats]:
        places, features = root_features(self.dossier, self.features, self.chances)
        names = self.names
        return [names[place] for place in places.tolist()], features

    def branches(self) -> Branches:
        return Branches(self.dossier, self.features, self.chances)

    def candidates(self) -> tuple[list[Candidate], Floats]:
        lexicon, chance_of = self.investigator.lexicon, self.chance_of
        known = candidates.retrieved(self.dossier, self.chances, lexicon)
        new = candidates.grown(self.growth) if lexicon.has_trees else candidates.likeliest_sets(chance_of)
        found = candidates.distinct(known if known and "editing" in self.investigator.without else known + new)
        features = candidates.candidate_features(self.dossier, found, chance_of, self.root_chances, self.growth)
        return list(found.values()), features


class Investigator:
    """Collects the evidence from one lexicon."""

    def __init__(self, context: ScorerContext, without: Sequence[str] = ()) -> None:
        self._context, self.lexicon, self.without = context, context.lexicon, without
        self._witnesses, self._hints = Witnesses(context, without), Hints(context, without)
        self._features = SememeFeatures(context.traits.sememes, len(context.lexicon))

    def gather(self, cases: Sequence[Case]) -> None:
        for kind in FIELD_KINDS:
            self._context.fields.gather(cases, kind)

    def open(self, cases: Sequence[Case]) -> Iterator[Inquiry | None]:
        """An inquiry for each case, or None where there is no evidence."""
        self.gather(cases)
        context = self._context
        descriptions, kinds = zip(*map(self._describe, cases), strict=True)
        vectors = context.space.embed(descriptions)
        likenesses, projections = (
            context.space.compare(cases, descriptions, vectors, CHANNELS),
            self._hints.project(vectors),
        )
        for case, description, kind, likeness in zip(cases, descriptions, kinds, likenesses, strict=True):
            projection = next(projections, None)
            if not (any(found.members for found in case.fields.values()) or context.space.recognises(case, likeness)):
                yield None
                continue
            pointers = self._witnesses.pointers(case, description, likeness)
            hints = self._hints.of(case, description, likeness, projection)
            dossier = Dossier(
                case,
                description,
                likeness,
                pointers,
                hints,
                context.traits,
                kind=kind,
                has_trees=self.lexicon.has_trees,
            )
            yield Inquiry(self, dossier, self._features.of_sememes(dossier)) if len(dossier.sememes) else None

    def _describe(self, case: Case) -> tuple[Description, Kind]:
        description = self._context.space.describe(case.query)
        synonyms, hypernyms = case.fields["synonym"], case.fields["taxonomic"]
        description = description._replace(hypernyms=hypernyms.words)
        thesaurus = self._context.thesaurus
        match = thesaurus.match(case.query) if isinstance(thesaurus, WordNetBackend) else None
        if description.codes and (match is None or match.certain):
            return description, "thesaurus"
        if synonyms.words or hypernyms.words:
            others = [word for word in synonyms.words[:2] if self.lexicon.lang == "en" and word_key(word) != case.key]
            return description._replace(words=(*description.words, *others)), "fields"
        return description, "definition" if description.definition else "word"


def weigh_sememes(inquiries: Sequence[Inquiry], model: Model) -> None:
    for inquiry, chances in zip(inquiries, model([inquiry.features for inquiry in inquiries]), strict=True):
        inquiry.chances = chances


def weigh_company(inquiries: Sequence[Inquiry], model: Model) -> None:
    """Weighs a set's sememes again, in the light of each other. In a tree, roots and branches do that."""
    reconsidered, features = zip(*(inquiry.company() for inquiry in inquiries), strict=True)
    for inquiry, places, chances in zip(inquiries, reconsidered, model(features), strict=True):
        inquiry.chances[places] = chances


def weigh_roots(inquiries: Sequence[Inquiry], model: Model) -> None:
    roots, features = zip(*(inquiry.roots() for inquiry in inquiries), strict=True)
    for inquiry, names, chances in zip(inquiries, roots, model(features), strict=True):
        inquiry.root_chances = dict(zip(names, (chances / max(chances.sum(), 1)).tolist(), strict=True))


def grow(inquiries: Sequence[Inquiry], model: Model) -> None:
    """Grows the likeliest roots a layer at a time, for as long as a branch could still be worth keeping."""
    growing = []
    for inquiry in inquiries:
        first, *others = sorted(inquiry.root_chances, key=inquiry.root_chances.__getitem__, reverse=True)[:_ROOTS_GROWN]
        roots = [first, *(root for root in others if inquiry.root_chances[root] >= _FAINTEST_ROOT)]
        inquiry.growth = {(root,): 1.0 for root in roots}
        growing.append((inquiry, inquiry.branches(), list(inquiry.growth)))
    for _ in range(_DEEPEST - 1):
        if not (growing := [(inquiry, branches, tips) for inquiry, branches, tips in growing if tips]):
            break
        children, features = zip(*(branches.under(tips) for _, branches, tips in growing), strict=True)
        for (inquiry, _, tips), paths, chances in zip(growing, children, model(features), strict=True):
            growth = inquiry.growth
            growth |= {path: growth[path[:-1]] * chance for path, chance in zip(paths, chances.tolist(), strict=True)}
            likely = [path for path in paths if growth[path] >= _FAINTEST_BRANCH and path[-1] not in REFERENCES]
            tips[:] = sorted(likely, key=growth.__getitem__, reverse=True)[:_WIDEST]
