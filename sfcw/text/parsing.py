"""Sentences, tokens and tags, from spaCy."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sfcw.grouping import grouped
from sfcw.languages import HOWNET, LANGUAGES, word_key
from sfcw.text.cutting import Span, cut
from sfcw.text.detection import is_english, stretches, why_untagged
from sfcw.text.dictionary import Dictionary
from sfcw.text.naming import find_names
from sfcw.text.passages import Passage
from sfcw.text.pipelines import is_installed, pipeline, small_model
from sfcw.text.words import Sentence, Token

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.tokens import Token as SpacyToken

# The models were trained on text with straight quotes and no line ends.
_STRAIGHT = str.maketrans("‘’ʼ´“”", "''''\"\"")
_SPACE = re.compile(r"[\s\u200b\ufeff]")
_WITH_STOP = re.compile(r"\w*[A-Z]\.")
"""spaCy leaves the full stop on `5G.` and `vitamin C.`, as it would on an initial."""
_BROKEN = re.compile(r"\b([^\W\d_]+)[-\xad]\r?\n(?=([a-z]+))")
_UNSPACED = re.compile(r"\S+")
# spaCy calls these verbs. Universal Dependencies, and the English model, do not.
_CHINESE_TAGS = {"VA": "ADJ", "VC": "AUX"}
_BATCH = 64
"""How many passages spaCy takes at a time. More are no quicker, and take more memory."""


def parse(
    passages: Sequence[Passage], lang: str | None, model: str | None, dictionary: Dictionary
) -> list[list[Sentence]]:
    """Each passage's sentences, each in its own language. `model` is for `lang`, which by default is the model's."""
    lang = lang or (pipeline(model).lang if model and passages else None)
    parts = [
        (number, code, passage.part(start, end))
        for number, passage in enumerate(passages)
        for start, end, code in stretches(passage.text, lang, dictionary)
    ]
    parsed = {}
    for code, own in grouped((code, part) for _, code, part in parts).items():
        name = model if model and code == lang else small_model(code)
        if _is_required(code, lang) or (code in LANGUAGES and is_installed(name)):
            parsed[code] = _parsed(own, code, pipeline(name), dictionary)
        else:
            parsed[code] = _left_untagged(own, code, name)
    sentences: list[list[Sentence]] = [[] for _ in passages]
    for number, code, _ in parts:
        sentences[number] += next(parsed[code])
    return sentences


def _is_required(lang: str, stated: str | None) -> bool:
    """Whether the lack of a model for this language is an error. If not, its sentences are only left untagged."""
    if stated:
        return lang == stated
    return lang in HOWNET and not any(is_installed(small_model(code)) for code in HOWNET)


def sentences_of(
    doc: "Doc", lang: str, passage: Passage, spans: Sequence[Span] = ()
) -> Iterator[tuple[Sentence, list["SpacyToken"]]]:
    """Each sentence, with the tokens of `doc` that it was made from.

    If `doc` was made from a tidied copy of the passage, `spans` says where each token is in the passage itself.
    """
    text = passage.text
    for span in doc.sents if doc.has_annotation("SENT_START") else [doc[:]]:
        if not (kept := [token for token in span if not token.is_space]):
            continue
        own = [spans[token.i] if spans else (token.idx, token.idx + len(token)) for token in kept]
        ids = {token.i: number for number, token in enumerate(kept, 1)}
        first = own[0][0]
        tokens = []
        for token, (start, end) in zip(kept, own, strict=True):
            form, relation = text[start:end], token.dep_.lower()
            if spans:
                form = "".join(form.splitlines())
            head = None
            if relation:
                head = 0 if relation == "root" else ids.get(token.head.i)
            lemma = token.lemma_ or _lemma_of(form, token.text)
            if _WITH_STOP.fullmatch(form) and (len(form) > 2 or token is kept[-1]):
                lemma = form[:-1]
            tag = _CHINESE_TAGS.get(token.tag_, token.pos_) if lang == "zh" else token.pos_
            tokens.append(Token(form, lemma, tag, start - first, end - first, head, relation, token.ent_type_))
        yield passage.sentence(lang, tokens, first)._replace(is_parsed=True), kept


def _lemma_of(form: str, simplified: str) -> str:
    """For a model that gives no lemmas: the form, or its simplified spelling if that took context, as 隨著 does."""
    return form if form == simplified or word_key(form) == word_key(simplified) else simplified


def _parsed(
    passages: Sequence[Passage], lang: str, nlp: "Language", dictionary: Dictionary
) -> Iterator[list[Sentence]]:
    prepared = [_prepared(passage, nlp, dictionary) for passage in passages]
    docs = list(nlp.pipe((doc for doc, _ in prepared), batch_size=_BATCH))
    find_names(nlp, docs)
    for passage, doc, (_, spans) in zip(passages, docs, prepared, strict=True):
        yield [sentence for sentence, _ in sentences_of(doc, lang, passage, spans)]


def _prepared(passage: Passage, nlp: "Language", dictionary: Dictionary) -> tuple["Doc", Sequence[Span]]:
    from spacy.tokens import Doc

    if nlp.lang != "zh":
        return _unwrapped(passage.text.translate(_STRAIGHT), nlp, dictionary)

    def segmenter(text: str) -> list[str]:
        return [piece for token in nlp.make_doc(text) for piece in (token.text, token.whitespace_)]

    words, spans = cut(passage.text, None if passage.segmented else segmenter, dictionary)
    return Doc(nlp.vocab, words=words, spaces=[False] * len(words)), spans


def _unwrapped(text: str, nlp: "Language", dictionary: Dictionary) -> tuple["Doc", Sequence[Span]]:
    """Joins each word that is broken at a line's end. It keeps its hyphen unless it is listed without one."""
    dropped = set[int]()
    for found in _BROKEN.finditer(text) if nlp.lang == "en" else ():
        is_listed = is_english(word_key(found[1] + found[2]), dictionary)
        dropped.update(range(found.end(1) + (not is_listed), found.start(2)))
    if not dropped:
        return nlp.make_doc(_SPACE.sub(" ", text)), ()
    places = [at for at in range(len(text)) if at not in dropped]
    doc = nlp.make_doc(_SPACE.sub(" ", "".join(text[at] for at in places)))
    return doc, [(places[token.idx], places[token.idx + len(token) - 1] + 1) for token in doc]


def _left_untagged(passages: Sequence[Passage], lang: str, model: str) -> Iterator[list[Sentence]]:
    reason = why_untagged(lang, f"spaCy's model {model}")
    for passage in passages:
        words = list(_UNSPACED.finditer(passage.text))
        first = words[0].start()
        tokens = [Token(word[0], word[0], "X", word.start() - first, word.end() - first) for word in words]
        yield [passage.sentence(lang, tokens, first)._replace(untagged=reason)]
