"""The senses of a word, and which of them a row means."""
