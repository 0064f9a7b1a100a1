"""HowNet sememes for any word. Names are imported on first use, so that importing sfcw costs nothing."""

from sfcw.version import __version__ as __version__

TYPE_CHECKING = False  # Type checkers know this name, and importing it from `typing` is slow.
if TYPE_CHECKING:
    from sfcw.corrections.user import UserLexicon
    from sfcw.errors import SfcwError
    from sfcw.lookup import Lookup
    from sfcw.lookup.hownet.dictionary import HowNetDict
    from sfcw.prediction import Prediction
    from sfcw.predictor import Predictor
    from sfcw.sememes import Node, Tree, parse_kdml
    from sfcw.text.frames import to_frame
    from sfcw.text.matrix import sememe_matrix
    from sfcw.text.tagger import Tagger

__all__ = [
    "HowNetDict",
    "Lookup",
    "Node",
    "Prediction",
    "Predictor",
    "SfcwError",
    "Tagger",
    "Tree",
    "UserLexicon",
    "parse_kdml",
    "sememe_matrix",
    "to_frame",
]

_MODULES = {
    "HowNetDict": "lookup.hownet.dictionary",
    "Lookup": "lookup",
    "Node": "sememes",
    "Prediction": "prediction",
    "Predictor": "predictor",
    "SfcwError": "errors",
    "Tagger": "text.tagger",
    "Tree": "sememes",
    "UserLexicon": "corrections.user",
    "parse_kdml": "sememes",
    "sememe_matrix": "text.matrix",
    "to_frame": "text.frames",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _MODULES:
        raise AttributeError(f"module 'sfcw' has no attribute {name!r}")
    return getattr(import_module(f"sfcw.{_MODULES[name]}"), name)
