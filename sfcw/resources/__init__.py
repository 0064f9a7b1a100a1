"""Declares each data set, index and model, fetches or builds it, and decides whether a run can go on without it."""

from sfcw.resources.catalogue import Resource
from sfcw.resources.indexes import open_index
from sfcw.resources.run import Resources

__all__ = ["Resource", "Resources", "open_index"]
