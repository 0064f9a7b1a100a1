"""Finds the annotated words inside a compound, and inside a definition."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sfcw.languages import HAN, STOP_WORDS, Pos, word_key
from sfcw.lexicon import Lexicon

_LONGEST_PHRASE = {"en": 3, "zh": 6}
_TERMS_READ = 40
_SHORTEST_EMBEDDED = 4

# What comes before the genus in "any of several kinds of small fish".
_LEAD_IN = re.compile(
    r"^(?:(?:any|one|either|each|some) of |(?:an? |the )?(?:kind|type|sort|form|variety|species)s? of "
    r"|(?:of or )?(?:relating|pertaining|belonging) to |or |in an? |to )+"
)
_LINKING_WORDS = """
    about against as at between by consisting containing during especially for found from having in into made of on over
    that to under used usually when where which who whose with within without
"""
_AFTER_GENUS = frozenset(_LINKING_WORDS.split())
_CLAUSE = re.compile("[;:；。，]")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")
_TOKEN = re.compile(r"[^\W_]+(?:'s)?")


class Term(NamedTuple):
    key: str
    is_genus: bool
    """Whether it names what kind of thing is being defined."""


def parts_of(key: str, lexicon: Lexicon) -> list[str]:
    """A compound's parts, known phrases before single words or characters. A simple word has none."""
    if HAN.search(key):
        return _segment(_chinese_units(key), "", lexicon, whole=False)
    units = key.split()
    if len(units) == 1:
        return [base for base in [lexicon.base_form(key)] if base and base != key]
    return [part for part in _segment(units, " ", lexicon, whole=False) if part not in STOP_WORDS]


def embedded_words(key: str, lexicon: Lexicon) -> list[str]:
    """The longest annotated words that begin and end a closed compound: too unsure for a field, but a hint."""
    cuts = range(_SHORTEST_EMBEDDED, len(key) - 1)
    first = next((key[:cut] for cut in reversed(cuts) if key[:cut] in lexicon), None)
    last = next((key[-cut:] for cut in reversed(cuts) if key[-cut:] in lexicon), None)
    return [first, last or ""] if first else [last] if last else []


@lru_cache(16)
def definition_terms(definition: str, pos: Pos | None, lexicon: Lexicon) -> Sequence[Term]:
    """The annotated words of a definition, in order, each once."""
    terms: dict[str, bool] = {}
    plain = _ASIDE.sub(" ", definition)
    for number, clause in enumerate([*_CLAUSE.split(plain), *_ASIDE.findall(definition)]):
        read = _chinese_clause if lexicon.lang == "zh" else _english_clause
        words, genus = read(word_key(clause), pos, lexicon)
        # A noun's later clauses add detail, while a verb's or an adjective's say the same again.
        defines = clause in plain and (not number or (lexicon.lang == "en" and pos not in ("n", None)))
        for word in words:
            if word in lexicon and word not in STOP_WORDS:
                terms[word] = terms.get(word, False) or (defines and word in genus)
    return [Term(*term) for term in terms.items()][:_TERMS_READ]


def _english_clause(clause: str, pos: Pos | None, lexicon: Lexicon) -> tuple[list[str], list[str]]:
    tokens = _TOKEN.findall(_LEAD_IN.sub("", clause.strip()))
    end = next((n for n, token in enumerate(tokens) if n and _ends_genus(token, tokens[n - 1], lexicon)), len(tokens))
    words = _segment(tokens, " ", lexicon, whole=True)
    opening = _segment(tokens[:end], " ", lexicon, whole=True)
    fitting = [word for word in opening if word not in STOP_WORDS and lexicon.senses_of(word, pos or "n")]
    if pos == "v":
        fitting = [word for word in dict.fromkeys([*words[:1], *fitting]) if lexicon.senses_of(word, pos)]
    genus = fitting[-1:] if pos in ("n", None) else fitting[:1]
    # Both sides of "a tool or machine" are the genus.
    joined = (pair for pair in zip(opening, opening[1:], opening[2:], strict=False) if pair[1] in ("or", "and"))
    genus += [word for pair in joined if {*pair} & {*genus} for word in pair if word in fitting]
    return [*words, *genus], genus


def _ends_genus(token: str, previous: str, lexicon: Lexicon) -> bool:
    """At a preposition or a relative word, or at a participle that follows a noun."""
    if token in _AFTER_GENUS:
        return True
    is_participle = token.endswith(("ing", "ed")) and not lexicon.senses_of(token, "n")
    return is_participle and bool(lexicon.senses_of(lexicon.base_form(previous) or "", "n"))


def _chinese_clause(clause: str, pos: Pos | None, lexicon: Lexicon) -> tuple[list[str], list[str]]:
    words = [word for word in _segment(_chinese_units(clause), "", lexicon, whole=True) if word not in "的地得了之"]
    return words, [word for word in words if word in lexicon][-1:]


def _chinese_units(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+|[^\W_]", text)


def _segment(units: list[str], joiner: str, lexicon: Lexicon, *, whole: bool) -> list[str]:
    """Longest known phrases from the right, where the head is. `whole` lets one phrase take all the units."""
    pieces, end = [], len(units)
    longest = _LONGEST_PHRASE[lexicon.lang] if whole else len(units) - 1
    while end and longest:
        for start in range(max(0, end - longest), end):
            text = joiner.join(units[start:end])
            is_phrase = start < end - 1
            if is_phrase and joiner and units[start] in STOP_WORDS:
                continue
            known = text if text in STOP_WORDS else lexicon.base_form(text)
            if known or not is_phrase:
                pieces.append(known or text)
                end = start
                break
    return pieces[::-1]
