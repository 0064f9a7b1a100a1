"""WordNet, Cilin, other languages' wordnets and Chinese dictionaries, behind one protocol."""

from sfcw.thesauri.base import Concept, Links, Match, Relation, Thesaurus
from sfcw.thesauri.cilin import Cilin
from sfcw.thesauri.opening import Thesauri
from sfcw.thesauri.wordnet import Synsets, WordNet

__all__ = ["Cilin", "Concept", "Links", "Match", "Relation", "Synsets", "Thesauri", "Thesaurus", "WordNet"]
