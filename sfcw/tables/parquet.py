"""Parquet, through the extra of that name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from sfcw.errors import InputError, UsageError
from sfcw.tables.cells import MOMENTS, as_text
from sfcw.tables.columns import Columns
from sfcw.tables.rows import Row, named_values

_ROW_GROUP = 4096


def require_parquet() -> None:
    if find_spec("pyarrow") is None:
        raise UsageError("Parquet needs pyarrow; install sfcw[parquet]")


def parquet_rows(path: Path, columns: Columns, name: str) -> Iterator[Row]:
    require_parquet()
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            names = columns.checked_names(file.schema_arrow.names, name)
            number = 0
            for batch in file.iter_batches(_ROW_GROUP):
                for cells in zip(*map(_plain, batch.columns), strict=True):
                    number += 1
                    if any(cell not in (None, "") for cell in cells):
                        yield Row(f"{name}, row {number}", named_values(zip(names, cells, strict=True)))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read as Parquet: {str(error).splitlines()[0]}") from None


def write_parquet(
    headings: Sequence[str], rows: Iterable[Sequence[Any]], stream: BinaryIO, types: Mapping[str, set[type]]
) -> None:
    """`types` are those seen in each of the user's own columns."""
    require_parquet()
    import pyarrow as pa
    import pyarrow.parquet as pq

    typed = _arrow_types(types)
    schema = pa.schema({heading: typed.get(heading, pa.string()) for heading in headings})
    unwritten = iter(rows)
    with pq.ParquetWriter(stream, schema) as writer:
        while group := list(islice(unwritten, _ROW_GROUP)):
            columns = [
                msgspec.to_builtins(values, builtin_types=MOMENTS)
                if heading in typed
                else [value if value is None or type(value) is str else as_text(value) for value in values]
                for heading, values in zip(headings, zip(*group, strict=True), strict=True)
            ]
            writer.write_batch(pa.record_batch(columns, schema=schema))


def _arrow_types(types: Mapping[str, set[type]]) -> dict[str, Any]:
    """The columns that are not text: some keys of a result, and those of the user's whose values have one type."""
    import pyarrow as pa

    plain = {
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        date: pa.date32(),
        datetime: pa.timestamp("us"),
        time: pa.time64("us"),
        timedelta: pa.duration("us"),
    }
    of_results = {
        "format": pa.int64(),
        "confidence": pa.float64(),
        **dict.fromkeys(("reviewed", "retry"), pa.bool_()),
        "ranking": pa.list_(pa.struct({"sememe": pa.string(), "score": pa.float64()})),
        **dict.fromkeys(("sememes", "kb", "warnings"), pa.list_(pa.string())),
    }
    typed = {heading: kind for heading, kind in of_results.items() if heading not in types}
    for heading, seen in types.items():
        kinds = [float] if seen == {int, float} else list(seen)
        if len(kinds) == 1 and kinds[0] in plain:
            typed[heading] = plain[kinds[0]]
    return typed


def _plain(column: Any) -> list[Any]:
    """The column in the types of JSON, but for dates and times that are not nested in anything."""
    import pyarrow as pa

    values: list[Any] = column.to_pylist()
    return values if pa.types.is_temporal(column.type) else list(msgspec.to_builtins(values, str_keys=True))
