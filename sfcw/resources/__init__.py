"""What a run needs: each data set, index and model is declared here, and only here is it prepared or done without."""

from sfcw.resources.catalogue import Resource
from sfcw.resources.indexes import open_index
from sfcw.resources.run import Resources

__all__ = ["Resource", "Resources", "open_index"]
