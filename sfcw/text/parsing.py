"""Sentences, tokens and tags, from spaCy."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from sfcw.errors import UsageError
from sfcw.languages import HOWNET
from sfcw.text.dictionary import Dictionary
from sfcw.text.passages import Passage, language_of_text
from sfcw.text.words import Sentence, Token

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.tokens import Token as SpacyToken

_MOST_STRINGS = 300_000
_SPACE = re.compile(r"\s")


def parse(
    passages: Sequence[Passage], lang: str | None, model: str | None, dictionary: Dictionary
) -> list[list[Sentence]]:
    """Each passage's sentences. Without `lang` its script decides, and without `model` its language does."""
    lang = lang or (_load(model).lang if model and passages else None)
    langs = [lang or language_of_text(passage.text) for passage in passages]
    docs = {}
    for code in dict.fromkeys(langs):
        # The models were trained on text without line ends.
        texts = [_SPACE.sub(" ", passage.text) for passage, own in zip(passages, langs, strict=True) if own == code]
        nlp = _load(model or f"{code}_core_{'web' if code in HOWNET else 'news'}_sm")
        docs[code] = nlp.pipe(texts)
        if len(nlp.vocab.strings) > _MOST_STRINGS:
            _load.cache_clear()  # A pipeline keeps every word that it has seen.
    return [
        [sentence for sentence, _ in sentences_of(next(docs[code]), code, passage)]
        for passage, code in zip(passages, langs, strict=True)
    ]


def sentences_of(doc: "Doc", lang: str, passage: Passage) -> Iterator[tuple[Sentence, list["SpacyToken"]]]:
    """Each sentence, with the tokens of `doc` that it was made from."""
    for span in doc.sents if doc.has_annotation("SENT_START") else [doc[:]]:
        if kept := [token for token in span if not token.is_space]:
            ids, start = {token.i: number for number, token in enumerate(kept, 1)}, kept[0].idx
            tokens = [_token(token, start, ids) for token in kept]
            yield Sentence(passage.text[start : start + tokens[-1].end], passage.start + start, lang, tokens), kept


def _token(token: "SpacyToken", sentence_start: int, ids: dict[int, int]) -> Token:
    text, start, relation = token.text, token.idx - sentence_start, token.dep_.lower()
    head = 0 if relation == "root" else ids.get(token.head.i) if relation else None
    return Token(text, token.lemma_ or text, token.pos_, start, start + len(text), head, relation)


@cache
def _load(model: str) -> "Language":
    try:
        import spacy

        return spacy.load(model, exclude=["ner"])
    except ImportError as error:
        raise UsageError(f"tagging plain text needs spaCy ({error}); install sfcw[spacy]") from None
    except OSError:
        raise UsageError(
            f"spaCy has no model {model}; install it with `python -m spacy download {model}`, name another with "
            "--spacy-model, or give the text as CoNLL-U"
        ) from None
