"""Every fitter. Nothing that predicts imports this package."""
