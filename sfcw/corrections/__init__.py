"""Writing to the user's lexicon. It stands above the predictor, which tells it the senses that a word has."""
