"""What a table's columns mean, whatever they are called."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from sfcw.errors import InputError, UsageError
from sfcw.grouping import grouped

_OTHER_NAMES = {
    "word": "words term terms lemma lemmas headword entry vocabulary 词 词语 单词 词条 词汇 词目 詞 詞語 單詞 詞條",
    "synset": "synsets synsetid wordnet wordnetid wn wnid",
    "babelnet": "babelnetid bn bnid",
    "id": "identifier 编号 編號",
    "definition": "definitions def gloss glosses meaning description explanation "
    "释义 定义 解释 词义 釋義 定義 解釋 詞義",
    "pos": "partofspeech postag wordclass 词性 词类 詞性 詞類",
    "lang": "language 语言 語言",
    "synonyms": "synonym 同义词 近义词 同義詞 近義詞",
    "hypernyms": "hypernym 上位词 上位詞",
    "translations": "translation equivalents 翻译 译词 翻譯 譯詞",
    "context": "sentence example examplesentence citation 例句 语境 語境",
    "kdml": "tree sememetree 义原树 義原樹",
    "sememes": "sememe 义原 義原",
}
RECOGNISED = frozenset(_OTHER_NAMES)
SUBJECTS = frozenset({"word", "synset", "babelnet"})
"""The columns that can say what a row is about."""

_MEANINGS = {other: name for name, others in _OTHER_NAMES.items() for other in (name, *others.split())}
_LANGUAGE = "中文|汉语|漢語|英文|英语|英語|chinese|english|zh|cn|en"
_IN_A_LANGUAGE = re.compile(f"^(?:{_LANGUAGE})|(?:in)?(?:{_LANGUAGE})$")
_GLOSS_NAMES = ("意思", "含义", "含義", "译文", "譯文")
_LAST_RESORT = "explanation"  # It is read as the definition only if no other column could be.
_MOST_FOUND = 1000  # Each line of JSON may bring new keys.


class ColumnError(InputError):
    """The user must say which column is which. `problem` names no option, so that a page can offer the `headings`."""

    def __init__(self, problem: str, advice: str, headings: Sequence[str]) -> None:
        super().__init__(problem, advice, headings)
        self.problem, self.advice, self.headings = problem, advice, list(headings)

    def __str__(self) -> str:
        return f"{self.problem}; {self.advice}"


class Columns:
    """Gives headings their canonical names.

    `chosen` is the user's `--column`. It maps a name to a heading, to `#2` for the second heading, to `2` if there is
    no header, or to an empty string, which switches that name off.
    """

    def __init__(self, chosen: Mapping[str, str] | None = None, *, need_subject: bool = True) -> None:
        chosen = chosen or {}
        self.need_subject = need_subject
        if unknown := sorted(chosen.keys() - RECOGNISED):
            raise UsageError(f"--column cannot set {unknown[0]!r}; it sets {', '.join(_OTHER_NAMES)}")
        self.chosen = {name: heading for name, heading in chosen.items() if heading}
        self.off = sorted(chosen.keys() - self.chosen.keys())
        """The names that were switched off."""
        self.found: dict[str, str] = {}
        """The heading that each name has been given to, in the file's order."""
        self.are_numbered = bool(self.chosen) and all(re.fullmatch(r"\d\d?", each) for each in self.chosen.values())
        self.placed = {int(at[1:]) - 1: name for name, at in self.chosen.items() if re.fullmatch(r"#\d{1,5}", at)}
        """The names that were chosen as `#2`, by position from 0."""
        self.named = self.chosen.keys() - self.placed.values()
        """The other chosen names."""
        self._meanings = {other: name for other, name in _MEANINGS.items() if name not in self.named}
        if not need_subject:
            self._meanings.pop("synsets", None)  # In a gold file, these are the answers.
        self._meanings |= {_plain(self.chosen[name]): name for name in self.chosen if name in self.named}

    def meaning(self, heading: object) -> str | None:
        """What a heading says, even if its column is switched off: it still shows which line is the header."""
        return self._meanings.get(_plain(str(heading)))

    def is_certain(self, heading: object) -> bool:
        """Whether a cell is a heading by the user's choice or by its very name. `term` and `tree` may be words."""
        return self.meaning(heading) in self.named or str(heading).strip().lower() in SUBJECTS

    def names(self, headings: Sequence[str], place: str) -> list[str]:
        """A distinct name for each heading: the canonical one if it is recognised, and otherwise its own."""
        settled = {None, *self.off, *self.placed.values()}
        meanings = ((self.meaning(heading), at) for at, heading in enumerate(headings) if at not in self.placed)
        rivals = grouped((str(name), at) for name, at in meanings if name not in settled)
        recognised = {self._best(name, positions, headings, place): name for name, positions in rivals.items()}
        recognised |= self.placed
        taken = set(RECOGNISED)
        names = [recognised.get(position) or unused_name(heading, taken) for position, heading in enumerate(headings)]
        if len(self.found) < _MOST_FOUND:
            self.found.update(zip(names, headings, strict=True))
        return names

    def checked_names(self, headings: Sequence[str], place: str) -> list[str]:
        """Like `names`, but refuses a header that lacks a chosen column, or a column that says what a row is about."""
        names = self.names(headings, place)
        found = ", ".join(map(repr, headings[:20]))
        for name, heading in self.chosen.items():
            if name not in names:
                raise ColumnError(f"{place}: no column {heading!r} among {found}", f"correct --column {name}", headings)
        is_gold = "id" in names and ("kdml" in names or "sememes" in names)
        if self.need_subject and not is_gold and SUBJECTS.isdisjoint(names):
            problem = f"{place}: no column of words or synsets among {found}"
            raise ColumnError(problem, "name it with --column word=NAME", headings)
        return names

    def _best(self, name: str, positions: list[int], headings: Sequence[str], place: str) -> int:
        """Of several columns that could have this name, the position of the one whose heading is closest to it."""
        wanted = self.chosen.get(name, name)
        best = (
            [position for position in positions if headings[position] == wanted]
            or [position for position in positions if _plain(headings[position]) == _plain(wanted)]
            or [position for position in positions if _plain(headings[position]) != _LAST_RESORT]
            or positions
        )
        # Any of several sentences or translations will serve.
        if len(best) > 1 and name not in ("context", "translations"):
            first, second = (headings[position] for position in best[:2])
            choice = f"'{name}=#{best[0] + 1}'" if first == second else f"{name}={first}"
            advice = f"choose with --column {choice}"
            raise ColumnError(f"{place}: both {first!r} and {second!r} could be the {name} column", advice, headings)
        return best[0]


def is_language_name(heading: str) -> bool:
    return bool(re.fullmatch(_LANGUAGE, _plain(heading)))


def names_a_gloss(heading: str) -> bool:
    """Whether a heading is like `中文释义` or `Meaning (English)`, which may head definitions or translations."""
    name = _IN_A_LANGUAGE.sub("", plain := _plain(heading))
    return name in _GLOSS_NAMES or (name != plain and _MEANINGS.get(name) in ("definition", "translations"))


def unused_name(name: str, taken: set[str]) -> str:
    """`name`, or `name (2)` and so on if that is taken. The answer is added to `taken`."""
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name} ({number})"
    taken.add(unused)
    return unused


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold()) or heading
