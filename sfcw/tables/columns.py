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
    "definition": "definitions def gloss glosses meaning description 释义 定义 解释 词义 釋義 定義 解釋 詞義",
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


class ColumnError(InputError):
    """The user must say which column is which. `problem` names no option, so that a page can offer the `headings`."""

    def __init__(self, problem: str, advice: str, headings: Sequence[str]) -> None:
        super().__init__(problem, advice, headings)
        self.problem, self.advice, self.headings = problem, advice, list(headings)

    def __str__(self) -> str:
        return f"{self.problem}; {self.advice}"


class Columns:
    """Gives headings their canonical names. `chosen` is the user's `--column word=Lemma`."""

    def __init__(self, chosen: Mapping[str, str] | None = None, *, need_subject: bool = True) -> None:
        self.chosen, self.need_subject = dict(chosen or {}), need_subject
        if unknown := sorted(self.chosen.keys() - RECOGNISED):
            raise UsageError(f"--column cannot set {unknown[0]!r}; it sets {', '.join(_OTHER_NAMES)}")
        self.are_numbered = bool(self.chosen) and all(re.fullmatch(r"\d\d?", each) for each in self.chosen.values())
        self._meanings = {other: name for other, name in _MEANINGS.items() if name not in self.chosen}
        if not need_subject:
            self._meanings.pop("synsets", None)  # In a gold file, these are the answers.
        self._meanings |= {_plain(heading): name for name, heading in self.chosen.items()}

    def meaning(self, heading: object) -> str | None:
        return self._meanings.get(_plain(str(heading)))

    def is_certain(self, heading: object) -> bool:
        """Whether a cell is a heading by the user's choice or by its very name. `term` and `tree` may be words."""
        return self.meaning(heading) in self.chosen or str(heading).strip().lower() in SUBJECTS

    def names(self, headings: Sequence[str], place: str) -> list[str]:
        """A distinct name for each heading: the canonical one if it is recognised, and otherwise its own."""
        rivals = grouped((name, at) for at, heading in enumerate(headings) if (name := self.meaning(heading)))
        recognised = {self._best(name, positions, headings, place): name for name, positions in rivals.items()}
        taken = set(RECOGNISED)
        return [recognised.get(position) or unused_name(heading, taken) for position, heading in enumerate(headings)]

    def checked_names(self, headings: Sequence[str], place: str) -> list[str]:
        """Refuses a header that lacks a chosen column, or anything to tell its rows by."""
        names, found = self.names(headings, place), ", ".join(map(repr, headings[:20]))
        for name, heading in self.chosen.items():
            if name not in names:
                raise ColumnError(f"{place}: no column {heading!r} among {found}", f"correct --column {name}", headings)
        is_gold = "id" in names and ("kdml" in names or "sememes" in names)
        if self.need_subject and not is_gold and SUBJECTS.isdisjoint(names):
            problem = f"{place}: no column of words or synsets among {found}"
            raise ColumnError(problem, "name it with --column word=NAME", headings)
        return names

    def _best(self, name: str, positions: list[int], headings: Sequence[str], place: str) -> int:
        wanted = self.chosen.get(name, name)
        best = (
            [position for position in positions if headings[position] == wanted]
            or [position for position in positions if _plain(headings[position]) == _plain(wanted)]
            or positions
        )
        # Any of several sentences or translations will serve.
        if len(best) > 1 and name not in ("context", "translations"):
            first, second = (headings[position] for position in best[:2])
            advice = "rename one" if first == second else f"choose with --column {name}={first}"
            raise ColumnError(f"{place}: both {first!r} and {second!r} could be the {name} column", advice, headings)
        return best[0]


def unused_name(name: str, taken: set[str]) -> str:
    """`name`, or `name (2)` and so on if that is taken. It is taken from now on."""
    unused, number = name, 1
    while unused in taken:
        number += 1
        unused = f"{name} ({number})"
    taken.add(unused)
    return unused


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold()) or heading
