"""The annotated words that are nearest to a word or a tree."""

from collections.abc import Iterable, Iterator
from itertools import islice

from sfcw.languages import Pos, word_key
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.glossary import Search, best_words
from sfcw.lookup.likeness import Likeness, Profile
from sfcw.lookup.results import Comparison
from sfcw.lookup.subject import Subject, subject_of
from sfcw.lookup.usage import commonness, is_offensive

_FEWEST_WANTED = 10
_COMPARED = 3
"""How many words are compared in full, for each that is wanted."""
_ENTRIES_READ = 20
_PRIOR_WEIGHT = 0.05
_OBSCURE = 2
"""A word whose prior is this far below a synonym's is left out, as `Panthera leo` is beside `lion`."""


def nearest_by_sememes(subject: Subject, catalogue: Catalogue, pos: Pos | None, top: int) -> list[Comparison]:
    return list(islice(_others(subject, catalogue.nearest_first(subject.meanings, pos, top)), top))


def nearest_by_meaning(ours: Profile, catalogue: Catalogue, pos: Pos | None, top: int) -> list[Comparison]:
    """Candidates come from a search of the vectors, and from the trees if that finds too few."""
    wanted, lang = max(top, _FEWEST_WANTED), catalogue.lexicon.lang
    words = list(islice(_near_the_vector(ours, catalogue, pos, wanted), wanted * _COMPARED))
    if len(words) < wanted * _COMPARED:
        words += [found.second.word or "" for found in nearest_by_sememes(ours.subject, catalogue, pos, 2 * wanted)]
    rows = [{"word": word, "lang": lang, "pos": pos} for word in dict.fromkeys(words)]
    answers = zip(catalogue.predictor.score(rows, explain=False), catalogue.predictor.rank_senses(rows), strict=True)
    likeness = Likeness(catalogue)
    subjects = (subject_of(result, senses) for result, senses in answers if result.sememes)
    found = [likeness.compare(ours, likeness.profile(each)) for each in subjects if not each.senses[0].inflected_as]
    found.sort(key=lambda each: (-each.similarity, -commonness(each.second.word or "", lang)))
    return list(islice(_others(ours.subject, found), top))


def _near_the_vector(ours: Profile, catalogue: Catalogue, pos: Pos | None, wanted: int) -> Iterator[str]:
    if ours.vector is None:
        return
    hits = best_words(catalogue.glossaries, Search(ours.vector, _PRIOR_WEIGHT), wanted * _ENTRIES_READ)
    for word, entry, _ in hits:
        if entry.words[word] > max(entry.words.values()) - _OBSCURE and catalogue.lexicon.senses_of(
            word_key(word), pos
        ):
            yield word


def _others(subject: Subject, nearest: Iterable[Comparison]) -> Iterator[Comparison]:
    """Each other word once. A slur is a neighbour only to another."""
    seen = {word_key(subject.meanings[0].word or ""), *(word_key(sense.lemma) for sense in subject.senses[:1])}
    for found in nearest:
        is_slur = is_offensive(found.second.definition or "") and not is_offensive(found.first.definition or "")
        if (key := word_key(found.second.word or "")) not in seen and not is_slur:
            seen.add(key)
            yield found
