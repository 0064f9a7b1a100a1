"""WordNet, Cilin, other languages' wordnets and Chinese dictionaries, behind one protocol."""

from sfcw.thesauri.base import Concept, Links, Match, Relation, Thesaurus
from sfcw.thesauri.cilin import Cilin
from sfcw.thesauri.shelf import Thesauri
from sfcw.thesauri.wordnet import Synset, WordNet

__all__ = ["Cilin", "Concept", "Links", "Match", "Relation", "Synset", "Thesauri", "Thesaurus", "WordNet"]
