"""How alike a row and an annotated sense are, by embedding and by shared tokens, and which senses are nearest."""

from sfcw.scorers.search.comparison import SenseComparison
from sfcw.scorers.search.description import Description
from sfcw.scorers.search.search import Search

__all__ = ["Description", "Search", "SenseComparison"]
