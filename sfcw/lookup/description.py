"""A description of a word, read into a search of the glossaries."""

from typing import NamedTuple

import numpy as np

from sfcw.languages import HAN, content_stems, hownet_language_of
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.glossary import Search, terms_of
from sfcw.vectors.base import Floats, unit


class Mix(NamedTuple):
    """What each clue counts for, beside the cosine of an entry to the model's vector for the description."""

    bag: float
    """The cosine to the sum of the vectors of the description's words."""
    terms: float
    """The stems and characters that an entry shares with it."""
    prior: float
    """How common the word is, and how usual the sense."""
    breadth: float
    """For an entry that has something to do with each of the description's words."""
    narrowness: float
    """Against one that is only another name for one of them."""
    vagueness: float
    """Against one that is near to everything."""
    echo: float
    """Against a word that the description itself uses, since nobody describes a word by that word."""


MIXES = {"en": Mix(0, 0.2, 0.045, 0.6, 0.35, 0.25, 0.2), "zh": Mix(0.7, 0.4, 0.1, 0.7, 0.45, 0.5, 0.3)}
"""By the description's language. `python -m benchmarks mixes` fits them."""


class Description:
    def __init__(self, text: str, catalogue: Catalogue, mix: Mix | None = None) -> None:
        self.text, lang = text, hownet_language_of(text)
        self._reader, self._mix = catalogue.predictor.toolkit(lang).ranker.reader, mix or MIXES[lang]
        self._words, self._stems = self._reader.content([text], lang), {*content_stems(text)}
        terms = terms_of(text)
        if lang != catalogue.lexicon.lang:
            terms += [stem for word in self._words for stem in self._reader.english(word)]
        self.search = Search(None, self._mix.prior, terms, self._mix.terms)
        if catalogue.space and (vectors := [v for v in map(self._reader.vector, self._words) if v.any()]):
            lengths = np.linalg.norm(vectors, axis=1)
            self._directions, self._says = unit(np.array(vectors)), lengths / lengths.sum()
            centre = catalogue.glossaries[-1].centre if catalogue.glossaries else ()
            vector = self._vector() - (self._mix.vagueness * np.asarray(centre) if len(centre) else 0)
            self.search = self.search._replace(vector=vector.astype(np.float32), closer_look=self._coverage)

    @property
    def only_word(self) -> str | None:
        """If just one carries meaning, what is wanted is another word for it."""
        return self._words[0].key if len(self._words) == 1 else None

    def echo(self, word: str) -> float:
        if HAN.search(word):
            return self._mix.echo * (word in self.text)
        stems = content_stems(word)
        return self._mix.echo * sum(stem in self._stems for stem in stems) / (len(stems) or 1)

    def _vector(self) -> Floats:
        """The default model reads only English, so it is given Chinese translated word by word."""
        reader, bag = self._reader, self._reader.bag(self._words)
        english = self.text
        if HAN.search(self.text):
            glossed = ([w.key] if w.lang == "en" else reader.translations(w.key, w.lang)[:1] for w in self._words)
            english = " ".join(word for own in glossed for word in own)
        whole = unit(reader.model.encode([english])[0]) if reader.model and english else bag
        return np.asarray(whole + self._mix.bag * bag)

    def _coverage(self, entries: Floats) -> Floats:
        cosines = np.maximum(entries @ self._directions.T, 0)
        breadth, narrowness = np.sqrt(cosines) @ self._says, cosines.max(axis=1)
        return np.asarray(self._mix.breadth * breadth - self._mix.narrowness * narrowness)
