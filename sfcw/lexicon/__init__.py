"""Knowledge bases: the annotated senses that every prediction is drawn from."""

from sfcw.lexicon.knowledge import KnowledgeBases
from sfcw.lexicon.lexicon import Lexicon
from sfcw.lexicon.sense import AnnotatedSense
from sfcw.lexicon.taxonomy import hownet_taxonomy

__all__ = ["AnnotatedSense", "KnowledgeBases", "Lexicon", "hownet_taxonomy"]
