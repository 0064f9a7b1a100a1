"""How sfcw keeps things on disk: its folders, whole files, and the layout of an index."""
