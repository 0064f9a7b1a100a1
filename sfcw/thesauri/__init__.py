"""WordNet, Cilin, other languages' wordnets and Chinese dictionaries, each a `Thesaurus`."""

from sfcw.thesauri.base import Concept, Relation, Thesaurus
from sfcw.thesauri.opening import Thesauri
from sfcw.thesauri.wordnet import Synsets, WordNet

__all__ = ["Concept", "Relation", "Synsets", "Thesauri", "Thesaurus", "WordNet"]
