"""Chinese: words of characters, with the genus at the end of a definition."""

import re

from sfcw.languages.base import Clause, HowNetLanguage, Vocabulary
from sfcw.languages.pos import Pos

_UNIT = re.compile(r"[a-z0-9]+|[^\W_]")
_PARTICLES = "的地得了之"


class Chinese(HowNetLanguage):
    hownet, other = "zh", "en"
    knowledge, thesaurus = ("hownet", "babelsememe"), "cilin"
    joiner, longest_phrase = "", 6

    def parts(self, key: str, vocabulary: Vocabulary) -> list[str]:
        return self.segment(_UNIT.findall(key), vocabulary, whole=False)

    def read_clause(self, clause: str, pos: Pos | None, vocabulary: Vocabulary, *, is_first: bool) -> Clause:
        words = [word for word in self.segment(_UNIT.findall(clause), vocabulary, whole=True) if word not in _PARTICLES]
        return Clause(words, [word for word in words if word in vocabulary][-1:] if is_first else [])
