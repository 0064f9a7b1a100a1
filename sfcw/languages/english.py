"""English: stop words, stems, and the genus at the start of a definition."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from sfcw.languages.base import Clause, HowNetLanguage, KnownWords, classes_by_word
from sfcw.languages.inflection import regular_bases
from sfcw.languages.pos import Pos

_STOP_WORDS = """
    a about an and another any are as at be been being but by can certain do e eg either especially esp etc for from g
    had has have he her his how i if in into is it its itself may more most of often on one one's oneself onto or other
    s several she so some someone somebody something sometimes such than that the their them there these they this those
    to typically upon used usually various very was were what when where whereby which who whom whose with you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_NEGATIONS = "absence cannot devoid lack lacking lacks neither never no non nor not opposite without"
NEGATIONS = frozenset(_NEGATIONS.split())
_STEMS_KEPT = 1 << 16
_ENGLISH_WORD = re.compile(r"[^\W_]+")

# What comes before the genus in "any of several kinds of small fish".
_LEAD_IN = re.compile(
    r"^(?:(?:any|one|either|each|some) of |(?:an? |the )?(?:kind|type|sort|form|variety|species)s? of "
    r"|(?:an? |the )?(?:\w+ )?(?:term|name|word|slang)s? for "
    r"|(?:of or )?(?:relating|pertaining|belonging) to |or |in an? |to )+"
)
_LINKING_WORDS = """
    about against as at between by consisting containing during especially for found from having in into made of on over
    that to under used usually when where which who whose with within without
"""
_AFTER_GENUS = frozenset(_LINKING_WORDS.split())
_TOKEN = re.compile(r"[^\W_]+(?:'s)?")
_FORMS: dict[Pos, re.Pattern[str]] = {
    "n": re.compile(r"^(?:an?|the|any|some(?:one|body|thing)) ", re.IGNORECASE),
    "v": re.compile(r"^to (?!an? |the |some )", re.IGNORECASE),
    "a": re.compile(r"^(?:of|having|relating|describing|characteri[sz]ed|lacking) ", re.IGNORECASE),
}
"""How an English definition shows its part of speech. In WordNet, this is right for 99 of 100 that it fits."""


class English(HowNetLanguage):
    joiner = " "
    longest_phrase = 3
    stop_words = STOP_WORDS
    sememe_half = 0
    adds_endings = in_wordnet = has_default_model = True
    word_classes = classes_by_word(
        determiner="a an the my your his her its our their no every",
        subject="i you he she we they who",
        object="me him us them it",
        to="to",
        of="of",
        be="be am is are was were been being",
        have="have has had having",
    )

    def regular_bases(self, key: str) -> Iterable[tuple[str, Pos]]:
        return regular_bases(key)

    def pos_of_definition(self, definition: str) -> Pos | None:
        return next((pos for pos, form in _FORMS.items() if form.search(definition.strip())), None)

    def parts(self, key: str, vocabulary: KnownWords) -> list[str]:
        if len(units := key.split()) == 1:
            base = vocabulary.base_form(key)
            return [base] if base and base != key else []
        return [part for part in self.segment(units, vocabulary, whole=False) if part not in STOP_WORDS]

    def read_clause(self, clause: str, pos: Pos | None, vocabulary: KnownWords, *, is_first: bool) -> Clause:
        tokens = _TOKEN.findall(_LEAD_IN.sub("", clause.strip()))
        ends = (n for n, token in enumerate(tokens) if n and _ends_genus(token, tokens[n - 1], vocabulary))
        words = self.segment(tokens, vocabulary, whole=True)
        opening = self.segment(tokens[:end], vocabulary, whole=True) if (end := next(ends, None)) else words
        fitting = [word for word in opening if word not in STOP_WORDS and vocabulary.senses_of(word, pos or "n")]
        if pos == "v":
            fitting = [word for word in dict.fromkeys([*words[:1], *fitting]) if vocabulary.senses_of(word, pos)]
        is_noun = pos in ("n", None)
        genus = fitting[-1:] if is_noun else fitting[:1]
        # Both sides of "a tool or machine" are the genus.
        joined = (pair for pair in zip(opening, opening[1:], opening[2:], strict=False) if pair[1] in ("or", "and"))
        genus += [word for pair in joined if {*pair} & {*genus} for word in pair if word in fitting]
        # A noun's later clauses add detail, while a verb's or an adjective's say the same again.
        return Clause([*words, *genus], genus if is_first or not is_noun else [])


def content_stems(text: str) -> list[str]:
    """The stems of the English words in `text` that carry meaning."""
    return _stemmer()([word for word in _ENGLISH_WORD.findall(text.lower()) if word not in STOP_WORDS])


def _ends_genus(token: str, previous: str, vocabulary: KnownWords) -> bool:
    """At a preposition or a relative word, or at a participle that follows a noun."""
    if token in _AFTER_GENUS:
        return True
    is_participle = token.endswith(("ing", "ed")) and not vocabulary.senses_of(token, "n")
    return is_participle and bool(vocabulary.senses_of(vocabulary.base_form(previous) or "", "n"))


@cache
def _stemmer() -> Callable[[list[str]], list[str]]:
    from Stemmer import Stemmer

    stem: Callable[[list[str]], list[str]] = Stemmer("english", _STEMS_KEPT).stemWords
    return stem
