"""What differs from one language to the next."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple, Protocol

from sfcw.languages.pos import Pos

Lang = Literal["en", "zh"]
"""HowNet's own two languages."""


class KnownWords(Protocol):
    """The annotated words into which text is split."""

    def __contains__(self, key: str) -> bool: ...

    def base_form(self, key: str) -> str | None: ...

    def senses_of(self, key: str, pos: Pos | None = None) -> Sequence[int]: ...


class Clause(NamedTuple):
    words: list[str]
    genus: list[str]
    """Those that name what kind of thing is being defined."""


class Language:
    """The defaults suit a language that HowNet lacks: its wordnet gives synsets, which the English lexicon answers."""

    hownet: Lang = "en"
    """The language of the lexicon that answers its words."""
    other: Lang = "zh"
    """The language that its words are translated into."""
    knowledge: tuple[str, ...] = ("babelsememe",)
    thesaurus = "wordnet"
    in_wordnet = False
    """Whether WordNet itself lists its words."""
    dictionaries: tuple[str, ...] = ()
    """The built-in ones that define its words."""
    has_case = True
    has_default_model = False
    """Whether the default embedding model can read it."""
    word_classes: Mapping[str, str] = MappingProxyType({})
    """Words that tell a neighbour's part of speech, each with the name of its class."""

    def __init__(self, code: str, name: str, aliases: str = "", *, uses_han: bool = False) -> None:
        self.code, self.name, self.uses_han = code, name, uses_han
        self.aliases = aliases.split()

    @property
    def is_annotated(self) -> bool:
        """Whether HowNet has its words."""
        return self.code == self.hownet

    def regular_bases(self, key: str) -> Iterable[tuple[str, Pos]]:
        """What a word might be a regular form of, and as which part of speech."""
        return ()


def classes_by_word(**classes: str) -> Mapping[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}


class HowNetLanguage(Language, ABC):
    """English or Chinese, whose compounds and definitions can be split into annotated words."""

    joiner: str
    longest_phrase: int
    stop_words: Collection[str] = ()
    sememe_half: int
    """Which half of a sememe's name, as in `human|人`, is in this language."""
    adds_endings = False
    """Whether it derives words by an ending, as `gamer` from `game`."""

    @abstractmethod
    def parts(self, key: str, vocabulary: KnownWords) -> list[str]:
        """A compound's parts, known phrases before single words or characters. A simple word has none."""

    @abstractmethod
    def read_clause(self, clause: str, pos: Pos | None, vocabulary: KnownWords, *, is_first: bool) -> Clause:
        """One clause of a definition, given as a `word_key`."""

    def pos_of_definition(self, definition: str) -> Pos | None:
        """The part of speech that a definition's form shows."""
        return None

    def segment(self, units: list[str], vocabulary: KnownWords, *, whole: bool) -> list[str]:
        """Longest known phrases from the right, where the head is. `whole` lets one phrase take all the units."""
        pieces, end = [], len(units)
        longest = self.longest_phrase if whole else len(units) - 1
        join, stop_words, base_form = self.joiner.join, self.stop_words, vocabulary.base_form
        while end and longest:
            for start in range(end - longest if end > longest else 0, end - 1):
                if units[start] not in stop_words and (piece := base_form(join(units[start:end]))):
                    break
            else:
                start, unit = end - 1, units[end - 1]
                piece = unit if unit in stop_words else base_form(unit) or unit
            pieces.append(piece)
            end = start
        return pieces[::-1]
