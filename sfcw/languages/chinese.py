"""Chinese: words of characters, with the genus at the end of a definition."""

import re

from sfcw.languages.base import Clause, HowNetLanguage, KnownWords, classes_by_word
from sfcw.languages.pos import Pos

_UNIT = re.compile(r"[a-z0-9]+|[^\W_]")
_PARTICLES = "的地得了之"
# What a dictionary puts around a definition, as in 泛指… and 对…的尊称.
_LEAD_INS = frozenset(["指", "泛指", "特指", "旧指", "借指", "比喻", "形容", "称", "对", "一种"])
_CLOSING = re.compile(
    "(?:的[^的]{0,3}?(?:(?<![名职对相])称呼?|说法|叫法)|的一种|之一|(?<=..)(?<![平相高低同上中下])等)$"
)


class Chinese(HowNetLanguage):
    hownet = "zh"
    other = "en"
    knowledge = ("hownet-senses", "hownet", "babelsememe")
    thesaurus = "cilin"
    dictionaries = ("cedict", "definitions")
    has_case = False
    word_classes = classes_by_word(
        de="的 之",
        aspect="了 着 过 得",
        negation="不 没 没有 别",
        degree="很 太 非常 最 更 挺 真 比较",
        numeral="一 两 二 三 四 五 六 七 八 九 十 几 这 那 每",
        classifier="个 一个 这个 那个 些 一些 种 这种",
        pronoun="我 你 他 她 它 我们 你们 他们",
        adverb="就 都 也 还 又 才 再 要 会 能 想 地",
        coverb="在 把 被 给 对 从 和 与 是",
    )
    joiner = ""
    longest_phrase = 6
    sememe_half = -1

    def parts(self, key: str, vocabulary: KnownWords) -> list[str]:
        return self.segment(_UNIT.findall(key), vocabulary, whole=False)

    def read_clause(self, clause: str, pos: Pos | None, vocabulary: KnownWords, *, is_first: bool) -> Clause:
        pieces = self.segment(_UNIT.findall(_CLOSING.sub("", clause.strip())), vocabulary, whole=True)
        words = [word for word in pieces if word not in _PARTICLES]
        words = words[1:] if len(words) > 1 and words[0] in _LEAD_INS else words
        known = [word for word in words if word in vocabulary]
        # Both sides of 时机或趋势 are the genus. A later clause has one if it is a noun phrase too.
        genus = known[-3::2] if known[-2:-1] == ["或"] else known[-1:]
        return Clause(words, genus if is_first or "的" in pieces[-4:-1] else [])
