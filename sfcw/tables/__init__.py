"""Users' files, in and out."""

from sfcw.tables.columns import ColumnError
from sfcw.tables.reading import Table, open_table, read_table
from sfcw.tables.rows import Row
from sfcw.tables.sources import as_file
from sfcw.tables.text import open_text
from sfcw.tables.writing import WRITERS, write_grid, writer_for

__all__ = [
    "WRITERS",
    "ColumnError",
    "Row",
    "Table",
    "as_file",
    "open_table",
    "open_text",
    "read_table",
    "write_grid",
    "writer_for",
]
