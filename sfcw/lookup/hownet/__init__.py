"""OpenHowNet's classes, on sfcw. Their names, signatures and shapes are OpenHowNet's."""
