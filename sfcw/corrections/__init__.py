"""Writing to the user's lexicon. It is apart from `lexicon` because it asks the predictor for a word's senses."""
