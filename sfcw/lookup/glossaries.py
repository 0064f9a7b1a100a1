"""What each language's glossaries are made from: WordNet, the Chinese dictionaries, the notes and the lexicon."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from sfcw.grouping import grouped
from sfcw.languages import HAN, language, word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.ids import synset_tag
from sfcw.lookup.glossary import Glossary, Source, write_glossary
from sfcw.lookup.space import Space
from sfcw.resources import Resources, catalogue, open_index
from sfcw.senses.inventory import Inventory
from sfcw.senses.note import ADDED, Note, split_terms
from sfcw.senses.notebook import read_notes
from sfcw.senses.reader import english_name
from sfcw.senses.sense import PACKAGED
from sfcw.storage.index import file_stamp
from sfcw.thesauri import Thesaurus
from sfcw.thesauri.dictionaries import NAME, REFERENCE
from sfcw.vectors.base import Floats, sentence, unit
from sfcw.vectors.table import packaged_table

_CHUNK = 1 << 12
_LEAST_SHARE = 0.01
_NAME_SHARE = 0.1
"""A description seldom asks for a name."""
_NOTED_NAME_SHARE = 0.01
"""The notes' names are famous, and their glosses are short and plain, so they would lead many searches."""
_GLOSSES = 4
"""How many of a word's glosses are read in each dictionary."""
_KIND = 0.3
"""The weight of what a note says its sense is a kind of, beside that of its gloss."""
_SPELLING = 0.4
"""The weight of the glosses that use a synset's word. Its own gloss has 1, and so have its neighbours' together."""


def open_glossaries(inventory: Inventory, space: Space | None) -> list[Glossary]:
    lexicon, resources = inventory.lexicon, Resources(inventory.thesauri.resources)
    lang = lexicon.lang
    basis = space and (space.wordnet.version, packaged_table().version, catalogue.TOPICS.version)

    def derived(layer: Lexicon) -> Glossary:
        build = partial(write_glossary, sources=_of_lexicon(layer, space), lang=lang)
        return Glossary(layer.derived_index(catalogue.LEXICON_GLOSSARY, bool(space), basis, build))

    glossaries = list(map(derived, lexicon.layers))
    dictionaries = inventory.dictionaries(lang, resources)
    if space and (dictionaries or language(lang).in_wordnet):
        file = None if inventory.options.notes == "none" else PACKAGED / f"notes-{lang}.tsv"

        def sources() -> Iterator[Source]:
            notes = list(read_notes(file)) if file else []
            if dictionaries:
                yield from _of_dictionaries(dictionaries, notes, space)
            else:
                yield from chain(_of_wordnet(notes, space), _of_added_senses(notes, space))

        version = basis, [dictionary.version for dictionary in dictionaries], file and file_stamp(file)
        resource, identity = catalogue.GLOSSARY.of(language(lang).name), (space.wordnet.name, bool(file))
        index = open_index(resource, identity, version, partial(write_glossary, sources=sources(), lang=lang))
        glossaries.append(Glossary(index))
    return glossaries


def _of_lexicon(lexicon: Lexicon, space: Space | None) -> Iterator[Source]:
    """The senses that no dictionary can be expected to have: the user's own, and those with their own definition."""
    for sense in lexicon.senses:
        if sense.words and (sense.own or not space or (sense.definition and not sense.synset)):
            gloss, names = sense.definition or "", " ".join(map(english_name, sense.sememes))
            vector = space.of_gloss(f"{gloss} {names}", (), sense.pos) if space else None
            yield Source(dict.fromkeys(sense.words, 1), "", gloss, " ".join([*sense.words, *sense.sememes]), vector)


def _of_wordnet(notes: Sequence[Note], space: Space) -> Iterator[Source]:
    wordnet, by_tag = space.wordnet, grouped((note.sense, note) for note in notes)
    shares: dict[int, dict[str, float]] = defaultdict(dict)
    for key, numbers in wordnet.entries():
        uses = [count + 1 / rank for rank, count in enumerate(wordnet.counts(key), 1)]
        for number, used in zip(numbers, uses, strict=True):
            shares[number][key] = used / sum(uses)
    for start in range(0, len(wordnet), _CHUNK):
        synsets = {number: wordnet.concept(number) for number in range(start, min(start + _CHUNK, len(wordnet)))}
        tabled = unit(packaged_table().look_up([sentence(each.words, each.gloss) for each in synsets.values()]))
        for (number, synset), vector in zip(synsets.items(), tabled, strict=True):
            tag = synset_tag(synset.id or "")
            own = by_tag.get(tag, [])
            known = shares[number] | {word_key(note.word): note.share / 100 for note in own}
            words = {word: _share(word, known.get(word_key(word), 0)) for word in synset.words}
            wording = " ".join([*synset.words, *(cue for note in own for cue in note.cues)])
            spelling = _SPELLING * space.of_text(max(words, key=lambda word: words[word]))
            whole = unit(vector + space.of_synsets([number]) + spelling)
            yield Source(words, tag, synset.gloss or "", wording, whole, shunned=wordnet.shunned(synset.id or ""))


def _of_added_senses(notes: Sequence[Note], space: Space) -> Iterator[Source]:
    """Their vectors are made like a synset's. A note that is newer than the table has only those of its words."""
    added = [note for note in notes if note.sense.startswith(ADDED)]
    tabled = unit(packaged_table().look_up([sentence([note.word], note.gloss) for note in added]))
    for note, vector in zip(added, tabled, strict=True):
        kind, wording = space.of_gloss("", split_terms(note.kind), note.pos), space.of_text(f"{note.word} {note.gloss}")
        yield _of_note(note, note.gloss, unit(vector + _KIND * kind + _SPELLING * wording))


def _of_note(note: Note, gloss: str, vector: Floats) -> Source:
    wording = " ".join([note.word, note.kind, *note.cues])
    share = _share(note.word, note.share / 100) * (_NOTED_NAME_SHARE if _is_on_a_name(note) else 1)
    return Source({note.word: share}, note.sense, gloss, wording, vector, is_current=True)


def _is_on_a_name(note: Note) -> bool:
    """The words with brief English notes came from a list that has no capitals, so only their glosses can tell."""
    if HAN.search(note.word):
        return False
    return note.word.title() in note.gloss if note.cues else note.word.islower() and note.gloss != note.gloss.lower()


def _of_dictionaries(dictionaries: Sequence[Thesaurus], notes: Sequence[Note], space: Space) -> Iterator[Source]:
    """A Chinese word has an entry for each sense with a note, and otherwise one for all that the dictionaries say."""
    for note in notes:
        vector = space.of_gloss("", note.translations, note.pos)
        yield _of_note(note, "; ".join([note.gloss, *note.translations]), vector)
    noted = {word_key(note.word) for note in notes}
    for key in sorted({key for dictionary in dictionaries for key, _ in dictionary.entries()} - noted):
        if HAN.search(key) and (source := _of_headword(key, dictionaries, space)):
            yield source


def _of_headword(key: str, dictionaries: Sequence[Thesaurus], space: Space) -> Source | None:
    """None if the dictionaries only refer to other words for it."""
    concepts, english = [], list[str]()
    for dictionary in dictionaries:
        for number in dictionary.concepts_of(key)[:_GLOSSES]:
            if (concept := dictionary.concept(number)).category != REFERENCE:
                concepts.append(concept)
                english += dictionary.english(number)
    if not concepts:
        return None
    first, gloss = concepts[0], "; ".join(concept.gloss or "" for concept in concepts)
    share = _NAME_SHARE if first.category == NAME else 1
    return Source({first.words[0]: share}, "", gloss, key, space.of_gloss(gloss, english, first.pos))


def _share(word: str, share: float) -> float:
    return max(share, _LEAST_SHARE) * (_NAME_SHARE if word[:1].isupper() else 1)
