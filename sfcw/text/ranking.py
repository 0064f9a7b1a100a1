"""Has the ranker weigh the senses of a section's words."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from sfcw.grouping import grouped
from sfcw.languages import HOWNET
from sfcw.predictor import Predictor
from sfcw.query import Query
from sfcw.senses.evidence.document import Document
from sfcw.senses.evidence.parser import Tags
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.evidence.use import MOST_CHARACTERS
from sfcw.senses.sense import Sense
from sfcw.senses.text_ranker import Mention, rank_mentions
from sfcw.text.uses import Use
from sfcw.text.words import Token


def rank_section(predictor: Predictor, sentences: Sequence[Sequence[Use]]) -> list[list[Use]]:
    """The uses of each sentence, with their senses."""
    mentions, texts = mentions_in(sentences)
    ranked: dict[str, Iterator[Sequence[Sense]]] = {}
    for lang, own in grouped((mention.row.lang, mention) for mention in mentions).items():
        ranker = predictor.toolkit(lang).ranker
        if predictor.options.ignore_known and lang in HOWNET:
            ranked[lang] = iter([()] * len(own))
        else:
            ranked[lang] = rank_mentions(ranker, own, Document(ranker.reader, texts))
    return [[_with_senses(use, next(ranked[use.entry.lang])) for use in uses] for uses in sentences]


def mentions_in(sentences: Sequence[Sequence[Use]]) -> tuple[list[Mention], list[tuple[str, str]]]:
    """A mention for each use, and the text and language of each sentence that has a use."""
    kept = [uses for uses in sentences if uses]
    mentions = [mention for place, uses in enumerate(kept) for mention in _mentions(uses, place)]
    return mentions, [(_plain(uses[0].sentence.text), uses[0].sentence.lang) for uses in kept]


def _mentions(uses: Sequence[Use], place: int) -> Iterator[Mention]:
    sentence = uses[0].sentence
    whole = _plain(sentence.text)
    forms = ["", *(token.text for token in sentence.tokens), ""]
    seen: dict[str, list[Token]] = {}
    for use in uses:
        entry, tokens = use.entry, use.tokens
        first, last = tokens[0], tokens[-1]
        earlier = seen.setdefault(entry.lemma.lower(), [])
        previous, following = forms[entry.tokens[0] - 1], forms[entry.tokens[-1] + 1]
        tags = Tags(last.tag, last.entity, _is_doubted(use), previous, following)
        row = Query(word=entry.lemma, lang=entry.lang, pos=None if tags.is_doubted else entry.pos, context=whole)
        # The ranker takes a word's case from its first use, and reads only so much of a sentence.
        if len(whole) > MOST_CHARACTERS or (earlier and earlier[0].text.islower() != first.text.islower()):
            yield Mention(replace(row, context=_around(sentence.text, first, earlier)), place, tags)
        else:
            yield Mention(row, place, tags, len(earlier))
        earlier.append(first)


def _around(text: str, token: Token, earlier: Sequence[Token]) -> str:
    """An excerpt in which this is the word's first use. Nearby words get the same one, so it is embedded once."""
    step = MOST_CHARACTERS // 4
    start = max(min((token.start // step - 1) * step, len(text) - MOST_CHARACTERS), earlier[-1].end if earlier else 0)
    return _plain(text[start : start + MOST_CHARACTERS])


def _plain(text: str) -> str:
    return " ".join(text.split())


def _is_doubted(use: Use) -> bool:
    """Whether its part of speech may well be wrong. A Chinese word shows no sign of it, so parsers often err."""
    return use.sentence.is_parsed and use.entry.lang == "zh"


def _is_name(use: Use, kinds: Sequence[Sense]) -> bool:
    """Whether an unlisted word is a name: the ranker says so of a noun, or agrees with the parser on its kind."""
    said = Tags(entity=use.tokens[-1].entity).kind_of_name
    is_noun = bool(said) or use.entry.pos in ("n", None)
    return (is_noun and sum(kind.chance for kind in kinds) >= 0.5) or said == kinds[0].tag


def _with_senses(use: Use, senses: Sequence[Sense]) -> Use:
    if not senses or (all(sense.source == "names" for sense in senses) and not _is_name(use, senses)):
        return use.unlisted()
    entry, meant = use.entry, senses[0]
    if _is_doubted(use):
        entry = entry._replace(pos=meant.pos) if meant.note and meant.pos else entry
    elif not any(can_be(sense, entry.pos) for sense in senses):
        senses = [replace(sense, chance=sense.chance / 2) for sense in senses]
    return Use(use.sentence, entry, senses)
