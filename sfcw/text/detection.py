"""Tells each sentence's language: by its script, and among the languages of the Latin script by its words."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from sfcw.languages import HAN, HOWNET, LANGUAGES, STOP_WORDS, language, language_of
from sfcw.text.dictionary import Dictionary, is_function_word

# These were fitted on 20,000 English sentences and phrases, some mistyped, and 4,700 in eight other languages.
_SURE = 0.7
"""The least chance at which the identifier mistakes no English: it then tells 80% of the rest, and 66% at 0.9."""
_FEWEST_WORDS = 3
"""A shorter sentence goes with its neighbours: 2 to 4 tell a passage's language equally well."""
_WORDS_PER_ONLY_ENGLISH = 15
"""A corpus with one of `_ONLY_ENGLISH` in so many words is English: at 25, some that only quote English pass too."""
_WORDS_PER_STRANGE = 3
"""A sentence is doubted if one in so many words is not English. A higher number is slower, and no more accurate."""
_CHARACTERS_PER_KANA = 10
"""Text is Japanese if it has a kana for so many characters, and one more: on 5,000 sentences, 3 to 20 do as well."""
_SENTENCE_END = rf"""[.!?…]["'”’)]*(?:\s+|(?={HAN.pattern}))|[。！？]+[”’」』）]*\s*"""
_SENTENCE_ENDS, _LINE_ENDS = re.compile(_SENTENCE_END), re.compile(rf"{_SENTENCE_END}|\n\s*")
_WORD = re.compile(r"[^\W\d_]+")
_LETTER = re.compile(r"[^\W\d_]")
_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_BEYOND_LATIN = re.compile(r"[^\W\0-\u036f\u1e00-\u1eff]")
# Words that are common in English and in no other language of its script.
_ONLY_ENGLISH = re.compile(r"\b(?:[Tt]h(?:e|at|is|ey)|and|with|[Yy]ou|[Ii]t|from|which|were|[Ss]he|would|[Ww]hat)\b")


class Stretch(NamedTuple):
    """Neighbouring sentences in one language."""

    start: int
    end: int
    lang: str


def stretches(text: str, stated: str | None, dictionary: Dictionary) -> Iterator[Stretch]:
    """Cuts the whole text by language. A `stated` language is never mistaken for another that has the same script."""
    by_script = _by_sentence(text, _LINE_ENDS, _script_of) if _BEYOND_LATIN.search(text) else [(0, len(text), "en")]
    for start, end, script in by_script:
        if stated or script != "en":
            yield Stretch(start, end, as_stated(script, stated))
        else:
            for each in _latin_stretches(text[start:end], dictionary):
                yield Stretch(start + each.start, start + each.end, each.lang)


def as_stated(script: str, stated: str | None) -> str:
    """The language of text in `script`, which is named as `language_of_text` names it, if the user has `stated` one.

    Stating English or Chinese changes nothing. Any other language claims the Latin script, and Chinese characters
    if it uses them. One that sfcw does not know claims every other script too.
    """
    if not stated or stated in HOWNET:
        return script
    is_claimed = language(stated).uses_han if script == "zh" else script == "en" or stated not in LANGUAGES
    return stated if is_claimed else script


def language_of_text(text: str) -> str:
    """Goes only by the script of most of its words, so any text in the Latin script counts as English."""
    if not _BEYOND_LATIN.search(text):
        return "en"
    rest, characters = HAN.subn("\0", text)
    counts = Counter(zh=characters)
    for found in _WORD.finditer(rest):
        # An English word that touches a Chinese character is borrowed, and is not counted. A word like `the` never is
        # borrowed, so it counts double.
        if not found[0].isascii() or "\0" not in rest[max(found.start() - 1, 0) : found.end() + 1]:
            counts[language_of(found[0])] += 2 if found[0].lower() in STOP_WORDS else 1
    if _CHARACTERS_PER_KANA * (len(_KANA.findall(text)) - 1) > characters:
        counts["ja"] += counts.pop("zh")
    return max(counts, key=lambda code: (counts[code], code in HOWNET)) if counts.total() else "en"


def language_of_corpus(sample: str) -> str:
    """The language of most of the sample."""
    script, words = language_of_text(sample), _WORD.findall(sample)
    signs = len(_ONLY_ENGLISH.findall(sample))
    is_english = len(words) < _FEWEST_WORDS or _WORDS_PER_ONLY_ENGLISH * signs > len(words)
    return script if script != "en" or is_english else _identified(sample) or "en"


def why_untagged(lang: str, need: str = "--lang") -> str:
    if lang in LANGUAGES:
        return f"It seems to be in {language(lang).name}, which needs {need}"
    return f"It seems to be in the language {lang!r}, which needs --lang and a wordnet of your own"


def _by_sentence(
    text: str, ends: re.Pattern[str], tell: Callable[[str], str | None], usual: str = "en"
) -> Iterator[Stretch]:
    """Joins neighbours in one language. Where `tell` gives None, the sentence before decides, or else the next."""
    spans = list(pairwise(sorted({0, *(end.end() for end in ends.finditer(text)), len(text)})))
    told = [tell(text[start:end]) for start, end in spans]
    lang = next(filter(None, told), usual)
    sentences = []
    for (start, end), own in zip(spans, told, strict=True):
        lang = own or lang
        sentences.append(Stretch(start, end, lang))
    for lang, group in groupby(sentences, lambda sentence: sentence.lang):
        same = list(group)
        yield Stretch(same[0].start, same[-1].end, lang)


def _script_of(sentence: str) -> str | None:
    return language_of_text(sentence) if _LETTER.search(sentence) else None


def _latin_stretches(text: str, dictionary: Dictionary) -> Iterable[Stretch]:
    """In a passage that is not English, only the identifier is asked: WordNet has every word of `Das ist gut`."""
    found = list(_by_sentence(text, _SENTENCE_ENDS, lambda sentence: _latin_language(sentence, dictionary)))
    is_mixed = len(found) > 1 and not _ONLY_ENGLISH.search(text)
    usual = (_identified(text) if is_mixed else _latin_language(text, dictionary)) or "en"
    return found if usual == "en" else _by_sentence(text, _SENTENCE_ENDS, _identified, usual)


def _latin_language(sentence: str, dictionary: Dictionary) -> str | None:
    """The identifier is slow, and errs on short English, so it sees only what the dictionary cannot explain."""
    if _ONLY_ENGLISH.search(sentence):
        return "en"
    words = [word.lower() for place, word in enumerate(_WORD.findall(sentence)) if not place or word.islower()]
    if len(words) < _FEWEST_WORDS:
        return None
    strange = sum(not is_english(word, dictionary) for word in words)
    return _identified(sentence) if strange > 1 and _WORDS_PER_STRANGE * strange >= len(words) else "en"


def is_english(word: str, dictionary: Dictionary) -> bool:
    if word in STOP_WORDS or is_function_word(word, "en"):
        return True
    # WordNet has most pairs of letters, as abbreviations.
    forms = (word, *(base for base, _ in HOWNET["en"].regular_bases(word)))
    return len(word) > 2 and any(dictionary.lists(form, "en") for form in forms)


def _identified(text: str) -> str | None:
    lang, chance = _identifier().classify(text)
    return str(lang) if chance >= _SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
