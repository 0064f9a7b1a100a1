"""Fits fusion's weights to a knowledge base."""
