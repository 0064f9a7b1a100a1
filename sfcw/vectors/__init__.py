"""Vectors for words and definitions: an embedding model, or a user's word2vec or GloVe file."""

from sfcw.vectors.base import DEFAULT_MODEL, Vectors, sentence
from sfcw.vectors.opening import open_vectors

__all__ = ["DEFAULT_MODEL", "Vectors", "open_vectors", "sentence"]
