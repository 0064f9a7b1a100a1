"""The stages from a row to a prediction: resolve, choose, gather, score and review. `Predictor` sequences them."""
