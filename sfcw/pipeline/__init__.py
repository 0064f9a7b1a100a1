"""The stages from a row to a prediction: resolve, gather, score and review. `Predictor` sequences them."""

from sfcw.pipeline.resources import Pipeline

__all__ = ["Pipeline"]
