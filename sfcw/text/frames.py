"""Results as a pandas DataFrame."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import msgspec

from sfcw.errors import UsageError
from sfcw.prediction import Prediction
from sfcw.tables.layout import Layout
from sfcw.text.words import TaggedWord

if TYPE_CHECKING:
    from pandas import DataFrame


def to_frame(results: Iterable[Prediction] | Iterable[TaggedWord]) -> "DataFrame":
    """A row for each prediction or tagged word, with the columns of a table that sfcw writes. Lists stay lists."""
    try:
        from pandas import DataFrame
    except ImportError:
        raise UsageError("a DataFrame needs pandas; install sfcw[pandas]") from None
    listed = list(results)
    predictions = [result for result in listed if isinstance(result, Prediction)]
    if len(predictions) < len(listed):
        return DataFrame(msgspec.json.decode(msgspec.json.encode(listed)))
    layout = Layout(predictions)
    rows = ([_plain(value) for value in layout.values(prediction)] for prediction in predictions)
    return DataFrame(rows, columns=layout.headings)


def _plain(value: object) -> object:
    return msgspec.to_builtins(value) if isinstance(value, msgspec.Struct | list) else value
