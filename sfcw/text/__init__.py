"""Sememes for the words of a text, and as arrays for a model."""
