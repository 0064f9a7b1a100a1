"""HowNet sememes for any word. Names are imported on first use, so that importing sfcw costs nothing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sfcw.errors import SfcwError
    from sfcw.lexicon.user import UserLexicon
    from sfcw.lookup import Lookup
    from sfcw.prediction import Prediction
    from sfcw.predictor import Predictor
    from sfcw.sememes import Node, Tree, parse_kdml

__version__ = "0.1.0"
__all__ = ["Lookup", "Node", "Prediction", "Predictor", "SfcwError", "Tree", "UserLexicon", "parse_kdml"]

_MODULES = {
    "Lookup": "lookup",
    "Node": "sememes",
    "Prediction": "prediction",
    "Predictor": "predictor",
    "SfcwError": "errors",
    "Tree": "sememes",
    "UserLexicon": "lexicon.user",
    "parse_kdml": "sememes",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _MODULES:
        raise AttributeError(f"module 'sfcw' has no attribute {name!r}")
    return getattr(import_module(f"sfcw.{_MODULES[name]}"), name)
