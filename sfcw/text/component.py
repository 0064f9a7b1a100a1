"""The spaCy component `sfcw`. spaCy imports this file for any pipeline, so heavy imports wait until they are used."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from sfcw.errors import UsageError

_EXTENSIONS = {"sememes": (), "kdml": None, "sememe_confidence": None, "sememe_synset": None, "sememe_entry": None}
_KEYS = {("._.", name) for name in _EXTENSIONS}


def make_component(nlp: Language, name: str, options: dict[str, Any]) -> "Component":
    """`options` are the keywords of `Predictor`."""
    for extension, default in _EXTENSIONS.items():
        Token.set_extension(extension, default=default, force=True)
    return Component(options)


Language.factory(
    "sfcw",
    func=make_component,
    default_config={"options": {}},
    requires=["token.pos"],
    assigns=[f"token._.{name}" for name in _EXTENSIONS],
)


class Component:
    """It sets plain values, so that a `Doc` can be saved or sent to another process."""

    def __init__(self, options: dict[str, Any]) -> None:
        from sfcw.predictor import Predictor
        from sfcw.text.tagger import Tagger

        self._options = options
        self._tagger = Tagger(Predictor(**{"starter_fallback": False} | options))

    def __reduce__(self) -> tuple[type["Component"], tuple[dict[str, Any]]]:
        return Component, (self._options,)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        from sfcw.text.parsing import sentences_of
        from sfcw.text.passages import Passage

        for docs in minibatch(stream, batch_size):
            if any(len(doc) and not doc.has_annotation("POS") for doc in docs):
                raise UsageError("the sfcw component needs parts of speech; add it after a pipeline's tagger")
            for doc in docs:
                _forget(doc)
            # Each is a document of its own, so that none is evidence for another in its batch.
            passages = [Passage(doc.text, 0, str(number)) for number, doc in enumerate(docs)]
            parsed = [
                pair for doc, own in zip(docs, passages, strict=True) for pair in sentences_of(doc, doc.lang_, own)
            ]
            tagged = self._tagger.tag_sentences([sentence for sentence, _ in parsed])
            for (_, tokens), words in zip(parsed, tagged, strict=True):
                for word in words:
                    values = (word.sememes, word.kdml, word.confidence, word.synset, word.lemma)
                    for number in word.tokens:
                        for extension, value in zip(_EXTENSIONS, values, strict=True):
                            tokens[number - 1]._.set(extension, value)
            yield from docs


def _forget(doc: Doc) -> None:
    """Removes the values of an earlier run, which a token that is no longer tagged would keep."""
    for key in [key for key in doc.user_data if isinstance(key, tuple) and key[:2] in _KEYS]:
        del doc.user_data[key]
