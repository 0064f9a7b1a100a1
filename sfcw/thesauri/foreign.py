"""The `Synset` objects of nltk and of wn, known by their shape, so that neither is imported."""

from collections.abc import Sequence
from typing import Any, Protocol

from sfcw.thesauri.ids import synset_id


class Synset(Protocol):
    def lemmas(self) -> Sequence[Any]: ...
    def hypernyms(self) -> Sequence[Any]: ...


def id_of_synset(value: Any) -> str | None:
    """An id that sfcw reads, whichever version of WordNet the synset is from. None for anything but a synset."""
    if not (hasattr(value, "hypernyms") and hasattr(value, "lemmas")):
        return None
    if hasattr(value, "offset"):
        # This is nltk's. A sense key stays the same across versions of WordNet, while offsets and names change.
        return str(value.lemmas()[0].key())
    if not hasattr(value, "ili"):
        return None
    if (own := synset_id(value.id) or "").startswith("wn:"):
        return own
    # Before wn 1.0, the interlingual index is an object. One that is only proposed has no number.
    return synset_id(f"ili:{getattr(value.ili, 'id', value.ili)}") or own or f"wn:{value.id}"
