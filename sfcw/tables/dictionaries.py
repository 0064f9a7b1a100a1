"""The dictionaries in XML that lexicographers exchange: WN-LMF, LIFT and TBX. Each gives a row for each sense."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from sfcw.errors import InputError, RowError
from sfcw.languages import HOWNET, parse_language
from sfcw.tables.rows import MOST_LINKED_WORDS, Row, Values, filled_values

_Events = Iterator[tuple[str, Element]]

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_ILI_OF_WORDNET_3 = range(1, 117_660)


def dictionary_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    events = _events(lines)
    number = 0
    try:
        root = next(events)[1].tag
        if root not in _READERS:
            raise InputError(f"{name} is XML of the kind <{root}>, not WN-LMF, LIFT or TBX; save the words as a table")
        for number, values in enumerate(_READERS[root](events), 1):
            yield Row(f"{name}, sense {number}", filled_values(values))
    except ParseError as error:
        raise InputError(f"{name} is not well-formed XML ({error}); mend it, or save the words as a table") from None
    if not number:
        raise InputError(f"{name} is XML with no entry as WN-LMF, LIFT or TBX has them; save the words as a table")


def _events(lines: Iterable[str]) -> _Events:
    """The parser's events, with no namespaces in the tags. It fetches nothing, and limits how far entities expand."""
    parser: Any = XMLPullParser(("start", "end"))
    lines = iter(lines)
    # The parser refuses even white space before the XML declaration.
    for line in chain([next((line.lstrip() for line in lines if line.strip()), "")], lines):
        parser.feed(line)
        for event, element in parser.read_events():
            element.tag = element.tag.rpartition("}")[2]
            yield event, element
    parser.close()


def _whole(events: _Events, *tags: str) -> Iterator[Element]:
    """Each such element once it has ended. It is emptied after use, so a long file takes little memory."""
    for event, element in events:
        if event == "end" and element.tag in tags:
            yield element
            element.clear()


class _Synset(NamedTuple):
    definition: str = ""
    ili: str | None = None
    hypernyms: tuple[str, ...] = ()


def _lmf_senses(events: _Events) -> Iterator[Values]:
    """A lexicon's senses are held back until it ends, since the synsets that define them follow its entries."""
    senses: list[tuple[str, Values]] = []
    synsets: dict[str, _Synset] = defaultdict(_Synset)
    words: dict[str, list[str]] = defaultdict(list)
    for element in _whole(events, "LexicalEntry", "Synset", "Lexicon", "LexiconExtension"):
        if element.tag == "Synset":
            synsets[element.get("id", "")] = _lmf_synset(element)
        elif element.tag == "LexicalEntry":
            senses += _lmf_entry(element)
        else:
            for synset_id, sense in senses:
                if synset_id:
                    words[synset_id].append(sense["word"])
            for synset_id, sense in senses:
                definition, ili, above = synsets[synset_id]
                hypernyms = [word for each in above for word in words[each][:MOST_LINKED_WORDS]]
                yield sense | {
                    "lang": element.get("language"),
                    "definition": definition,
                    "synset": ili,
                    "synonyms": _other_words(words[synset_id], sense["word"]),
                    "hypernyms": _other_words(hypernyms, sense["word"]),
                }
            senses = []


def _lmf_entry(entry: Element) -> Iterator[tuple[str, Values]]:
    for lemma in entry.findall("Lemma[@writtenForm]")[:1]:
        for sense in entry.findall("Sense") or [entry]:
            word = {"word": lemma.get("writtenForm"), "pos": lemma.get("partOfSpeech")}
            yield sense.get("synset", ""), {"id": sense.get("id"), **word, "context": _text(sense.find("Example"))}


def _lmf_synset(synset: Element) -> _Synset:
    ili = re.fullmatch(r"i(\d{1,6})", synset.get("ili", ""))
    links = synset.findall("SynsetRelation")
    return _Synset(
        _text(synset.find("Definition")) or _text(synset.find("ILIDefinition")),
        f"ili:{ili[0]}" if ili and int(ili[1]) in _ILI_OF_WORDNET_3 else None,
        tuple(link.get("target", "") for link in links if link.get("relType") in ("hypernym", "instance_hypernym")),
    )


def _lift_senses(events: _Events) -> Iterator[Values]:
    for entry in _whole(events, "entry"):
        forms = _by_language(entry.findall("citation/form") or entry.findall("lexical-unit/form"))
        if not forms or entry.get("dateDeleted"):
            continue
        lang = next((code for code in forms if code in HOWNET), next(iter(forms)))
        for sense in [*entry.iterfind("sense"), *entry.iterfind(".//subsense")] or [entry]:
            definitions, glosses = (_by_language(sense.findall(path)) for path in ("definition/form", "gloss"))
            yield {
                "id": sense.get("id"),
                "word": forms[lang][0],
                "lang": lang,
                "pos": next((info.get("value") for info in sense.iterfind("grammatical-info")), None),
                "definition": _first(definitions, lang, *HOWNET) or _first(glosses, lang),
                "translations": ", ".join(glosses.get(_other_language(lang), ())),
                "context": _first(_by_language(sense.findall("example/form")), lang),
            }


def _tbx_senses(events: _Events) -> Iterator[Values]:
    """A concept's English and Chinese terms or, if it has none, all its terms."""
    for concept in _whole(events, "termEntry", "conceptEntry"):
        terms: dict[str, list[Element]] = defaultdict(list)
        definitions: dict[str, list[str]] = {"": [_tbx_value(concept, "definition")]}
        for section in (child for child in concept if child.tag in ("langSet", "langSec")):
            lang = _language_code(section)
            terms[lang] += [child for child in section if child.find(".//term") is not None]
            definitions[lang] = [_tbx_value(section, "definition", within=".//")]
        words = {lang: [_text(term.find(".//term")) for term in own] for lang, own in terms.items()}
        for lang in [lang for lang in terms if lang in HOWNET] or terms:
            for term, word in zip(terms[lang], words[lang], strict=True):
                yield {
                    "id": concept.get("id"),
                    "word": word,
                    "lang": lang,
                    "pos": _tbx_value(term, "partOfSpeech", within=".//"),
                    "definition": _first(definitions, lang, "", *HOWNET),
                    "synonyms": _other_words(words[lang], word),
                    "translations": _other_words(words.get(_other_language(lang), []), word),
                    "context": _tbx_value(term, "context", within=".//"),
                }


def _tbx_value(element: Element, kind: str, within: str = "") -> str:
    """TBX writes a value as `<descrip type="definition">`, perhaps in a group, or as `<definition>`."""
    paths = (f"{within}*[@type='{kind}']", f"descripGrp/*[@type='{kind}']", f"{within}{kind}", f"descripGrp/{kind}")
    return next(filter(None, (_text(element.find(path)) for path in paths)), "")


def _by_language(forms: Iterable[Element]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for form in forms:
        if text := _text(form.find("text")):
            texts[_language_code(form)].append(text)
    return texts


def _language_code(element: Element) -> str:
    stated = element.get(_XML_LANG) or element.get("lang", "")
    # A transcription, such as `zh-Latn-pinyin` or `en-fonipa`, is not the language's own writing.
    if re.search("fonipa|pinyin|audio", stated):
        return stated
    try:
        return parse_language(stated)
    except RowError:
        return stated


def _first(texts: dict[str, list[str]], *langs: str) -> str | None:
    return next((text for lang in langs for text in texts.get(lang, ()) if text), None)


def _other_language(lang: str) -> str:
    return "zh" if lang == "en" else "en"


def _other_words(words: list[str], word: str) -> list[str]:
    return [other for other in dict.fromkeys(words[:MOST_LINKED_WORDS]) if other and other != word]


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


_READERS: dict[str, Callable[[_Events], Iterator[Values]]] = {
    "LexicalResource": _lmf_senses,
    "lift": _lift_senses,
    "martif": _tbx_senses,
    "tbx": _tbx_senses,
}
