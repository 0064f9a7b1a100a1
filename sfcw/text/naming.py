"""Has spaCy find a text's names. That is half of its work, so it is shown only the words that may be in one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

_RECOGNISER = "ner"
_CONTEXT = 3
"""How many tokens on each side of a proper noun the recogniser is shown."""


def set_names_aside(nlp: "Language") -> "Language":
    """Turns the recogniser of names off, so that `find_names` can run it on fewer words.

    It stays on if it needs another component's output, or if the script has no capitals to show proper nouns.
    """
    if _RECOGNISER in nlp.pipe_names and nlp.vocab.writing_system["has_case"]:
        listeners = (name for _, pipe in nlp.pipeline for name in getattr(pipe, "listening_components", ()))
        if _RECOGNISER not in listeners:
            nlp.disable_pipe(_RECOGNISER)
    return nlp


def find_names(nlp: "Language", docs: Sequence["Doc"]) -> None:
    """Sets `ent_type` on each token that is part of a name."""
    from spacy.tokens import Doc

    if nlp.lang == "zh":
        _look_up_chinese_names(docs)
    if _RECOGNISER not in nlp.disabled:
        return
    shown = [tokens for doc in docs if (tokens := _near_proper_nouns(doc))]
    extracts = (Doc(nlp.vocab, words=[token.text for token in tokens]) for tokens in shown)
    for tokens, extract in zip(shown, nlp.get_pipe(_RECOGNISER).pipe(extracts), strict=True):
        for name in extract.ents:
            for token in tokens[name.start : name.end]:
                token.ent_type = name.label


def _look_up_chinese_names(docs: Sequence["Doc"]) -> None:
    """Labels the names that spaCy missed with jieba's tags: nr for a person, ns a place, nt an organisation."""
    from rjieba import tag

    for token in (token for doc in docs for token in doc if len(token) > 1 and not token.ent_type):
        (_, label), *others = tag(token.text)
        if not others and label[:2] in ("nr", "ns", "nt"):
            token.ent_type_ = label[:2]


def _near_proper_nouns(doc: "Doc") -> list["Token"]:
    from spacy.symbols import PROPN

    proper = (doc.to_array("POS") == PROPN).nonzero()[0].tolist()
    near = {at for place in proper for at in range(max(place - _CONTEXT, 0), min(place + _CONTEXT + 1, len(doc)))}
    return [doc[at] for at in sorted(near)]
