"""spaCy's pipelines, with only the parts that tagging needs."""

import os
import sys
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from sfcw.errors import UsageError
from sfcw.languages import HOWNET
from sfcw.text.naming import set_names_aside

if TYPE_CHECKING:
    from spacy.language import Language

_MOST_STRINGS = 300_000
_loaded: dict[str, "Language"] = {}
_SPARES_TORCH = "_SFCW_SPARES_TORCH"
"""An environment variable, so that a run's workers inherit it."""


def small_model(lang: str) -> str:
    return f"{lang}_core_{'web' if lang in HOWNET else 'news'}_sm"


@cache
def is_installed(model: str) -> bool:
    return find_spec(model) is not None


def spare_torch() -> None:
    """Stops spaCy from importing PyTorch, which the small models never use. Call it only in sfcw's own process."""
    os.environ[_SPARES_TORCH] = "1"


def pipeline(model: str) -> "Language":
    # A pipeline keeps every word that it has seen, so it is loaded anew when it has grown large.
    if model not in _loaded or len(_loaded[model].vocab.strings) > _MOST_STRINGS:
        _loaded.pop(model, None)
        _loaded[model] = _load(model)
    return _loaded[model]


def _unused(model: str) -> tuple[str, ...]:
    """spaCy's own models load a second finder of sentences, and leave it off."""
    return ("senter",) if "_core_" in model else ()


def _load(model: str) -> "Language":
    try:
        if _SPARES_TORCH in os.environ and model.endswith("_sm") and "torch" not in sys.modules:
            sys.modules["torch"] = None  # type: ignore[assignment]
            try:
                import_module("spacy")
            finally:
                del sys.modules["torch"]
        nlp = import_module("spacy").load(model, exclude=_unused(model))
        if nlp.lang == "zh":
            import_module("rjieba")
        return set_names_aside(nlp)
    except ImportError as error:
        raise UsageError(f"tagging plain text needs an extra ({error}); install sfcw[spacy]") from None
    except OSError:
        raise UsageError(
            f"spaCy has no model {model}; install it with `python -m spacy download {model}`, name another with "
            "--spacy-model, or give the text as CoNLL-U"
        ) from None
