"""The clients that sfcw comes with, one for each kind of provider."""
