"""The annotated words that are nearest to a word or a tree."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sfcw.languages import Pos, word_key
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.glossary import Search, best_words
from sfcw.lookup.likeness import Likeness, Profile
from sfcw.lookup.nearest_trees import NearestTrees
from sfcw.lookup.results import Comparison
from sfcw.lookup.subject import Subject, annotated_subject, subject_of
from sfcw.lookup.usage import commonness

_FEWEST_WANTED = 10
"""A shorter list is searched for as widely, so that it is the beginning of the usual one."""
_COMPARED = 2
"""How many words are compared in full, for each that is wanted."""
_ENTRIES_READ = 10
"""How many entries are read for each word that is compared, since most entries are not annotated."""
_PRIOR_WEIGHT = 0.05
_OBSCURE = 2
"""A word whose prior is this far below a synonym's is left out, as `Panthera leo` is beside `lion`."""


def nearest_by_sememes(subject: Subject, catalogue: Catalogue, pos: Pos | None, top: int) -> list[Comparison]:
    nearest = NearestTrees(catalogue, pos, max(top, _FEWEST_WANTED)).to(subject.meanings)
    return list(islice(_others(subject, catalogue, nearest), top))


def nearest_by_meaning(ours: Profile, catalogue: Catalogue, pos: Pos | None, top: int) -> list[Comparison]:
    """Candidates come from a search of the vectors, and from the trees if that finds too few."""
    wanted = max(top, _FEWEST_WANTED) * _COMPARED
    lang, predictor = catalogue.lexicon.lang, catalogue.predictor

    def row(word: str | None) -> dict[str, str | None]:
        return {"word": word, "lang": lang, "pos": pos}

    def annotated(word: str) -> Subject | None:
        return annotated_subject(word, pos, predictor.rank_senses([row(word)])[0])

    subjects = list(islice(filter(None, map(annotated, _near_the_vector(ours, catalogue, pos, wanted))), wanted))
    if len(subjects) < top + 1:
        words = [found.second.word or "" for found in nearest_by_sememes(ours.subject, catalogue, pos, wanted)]
        listed = dict(zip(words, map(annotated, words), strict=True))
        rows = [row(word) for word in words if not listed[word]]
        answers = zip(predictor.score(rows, explain=False), predictor.rank_senses(rows), strict=True)
        subjects += [*filter(None, listed.values()), *(subject_of(*answer) for answer in answers if answer[0].sememes)]
    likeness = Likeness(catalogue)
    found = [likeness.compare(ours, likeness.profile(subject)) for subject in subjects]
    found.sort(key=lambda each: (-each.similarity, -commonness(each.second.word or "", lang)))
    return list(islice(_others(ours.subject, catalogue, found), top))


def _near_the_vector(ours: Profile, catalogue: Catalogue, pos: Pos | None, wanted: int) -> Iterator[str]:
    if ours.vector is None:
        return
    hits = best_words(catalogue.glossaries, Search(ours.vector, _PRIOR_WEIGHT), wanted * _ENTRIES_READ)
    for word, entry, _ in hits:
        is_obscure = entry.words[word] <= max(entry.words.values()) - _OBSCURE
        if not is_obscure and catalogue.lexicon.senses_of(word_key(word), pos):
            yield word


def _others(subject: Subject, catalogue: Catalogue, nearest: Iterable[Comparison]) -> Iterator[Comparison]:
    """Each other word once. A slur is a neighbour only to another."""
    seen = {word_key(subject.meanings[0].word or ""), *(word_key(sense.lemma) for sense in subject.senses[:1])}
    for found in nearest:
        ours, theirs = (catalogue.is_shunned(side.word or "", side) for side in (found.first, found.second))
        if (key := word_key(found.second.word or "")) not in seen and (ours or not theirs):
            seen.add(key)
            yield found
