"""The XML of the all-words tasks of Senseval and SemEval, in which each word has a lemma and a tag."""

from array import array
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from sfcw.errors import InputError, RowError
from sfcw.languages import parse_language
from sfcw.text.readers.tagged import Word, sentence_of
from sfcw.text.readers.tagsets import tagset_of
from sfcw.text.words import Sentence

_WORDS = ("wf", "instance")


def read_semeval(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    """Each sentence's `lang` is the one that the file states, or else is empty."""
    reader = _Reader(name)
    try:
        for line in lines:
            yield from reader.read(line)
        yield from reader.read("", is_last=True)
    except expat.ExpatError as error:
        raise InputError(f"{name}, line {error.lineno}: not well-formed XML: {expat.ErrorString(error.code)}") from None


class _Reader:
    def __init__(self, name: str) -> None:
        self._name, self._lang = name, ""
        self._document: str | None = None
        self._line_starts = array("q", [0])
        self._open: Word | None = None
        self._words: list[Word] = []
        self._sentences: list[Sentence] = []
        parser = self._parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text, self._refuse_entities

    def read(self, line: str, *, is_last: bool = False) -> list[Sentence]:
        self._line_starts.append(self._line_starts[-1] + len(line))
        self._sentences = []
        self._parser.Parse(line, is_last)
        return self._sentences

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _WORDS:
            lemma = attributes.get("lemma", "").replace("_", " ")
            self._open = Word("", attributes.get("pos", ""), 0, 0, lemma, attributes.get("id"))
        elif tag == "text":
            self._document = attributes.get("id")
        elif tag == "corpus" and "lang" in attributes:
            try:
                self._lang = parse_language(attributes["lang"])
            except RowError as error:
                raise InputError(f"{self._place()}: {error}") from None

    def _text(self, text: str) -> None:
        if word := self._open:
            self._open = word._replace(text=word.text + text, start=word.start if word.text else self._offset())

    def _end(self, tag: str) -> None:
        if tag in _WORDS and (word := self._open):
            self._open = None
            if text := word.text.strip():
                before = word.text.index(text)
                after = len(word.text) - before - len(text)
                self._words.append(word._replace(text=text, start=word.start + before, end=self._offset() - after))
        elif tag in ("sentence", "text", "corpus") and self._words:
            tagset, _ = tagset_of([(word.text, word.tag) for word in self._words])
            sentence = sentence_of(self._words, tagset, self._document, self._place())
            self._sentences.append(sentence._replace(lang=self._lang))
            self._words = []

    def _refuse_entities(self, *_: object) -> None:
        raise InputError(f"{self._place()}: entities that a file declares are not read; write out their text")

    def _offset(self) -> int:
        return self._line_starts[self._parser.CurrentLineNumber - 1] + self._parser.CurrentColumnNumber

    def _place(self) -> str:
        return f"{self._name}, line {self._parser.CurrentLineNumber}"
