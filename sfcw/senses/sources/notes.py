"""What notes add to a word's senses: shares, glosses, translations, and senses that no other source lists."""

from collections.abc import Mapping, Sequence
from functools import reduce

from msgspec.structs import asdict, replace

from sfcw.languages import language, word_key
from sfcw.senses.note import ADDED, Note, split_terms
from sfcw.senses.notebook import PACKAGED_NOTES
from sfcw.senses.sense import Sense

_UNSEEN = 5
"""The least share of a dictionary's sense that has no note, since the notes' writer may never have seen it."""


NotesByFile = Mapping[str, Sequence[Note]]
"""Each file's notes on one spelling, with the user's file first."""


def are_on(word: str, notes: Sequence[Note]) -> bool:
    return notes[0].word in (word, word_key(word))


def usable_notes(by_file: NotesByFile, word: str, senses: Sequence[Sense]) -> tuple[NotesByFile, list[str]]:
    """The notes that are about these senses, and a warning for any of the user's that are not."""
    usable, warnings = {}, []
    for file, notes in by_file.items():
        # Notes on `Discord` are not about `discord`, though `chatgpt` can only be `ChatGPT`.
        if not are_on(word, notes) and any(word in sense.words for sense in senses):
            if file != PACKAGED_NOTES:
                warnings.append(f"{file} has notes on {notes[0].word!r}, which are not used for {word!r}")
        elif file == PACKAGED_NOTES:
            usable[file] = notes
        else:
            tags = {tag for sense in senses for tag in (sense.tag, *sense.replaces)}
            if stray := {note.sense for note in notes if not note.sense.startswith(ADDED)} - tags:
                warnings.append(f"{file} has a note on :{min(stray)}, which is no sense of this word")
            if kept := [note for note in notes if note.sense not in stray]:
                usable[file] = kept
    return usable, warnings


def layered(by_file: NotesByFile) -> Sequence[Note]:
    return reduce(_merged, by_file.values()) if by_file else ()


def _merged(own: Sequence[Note], packaged: Sequence[Note]) -> list[Note]:
    """A user's notes on a word, with their empty cells filled from the packaged ones.

    The senses that the user has no note on divide what is left of the hundred uses, in the packaged proportions.
    """
    below = {note.sense: note for note in packaged}
    merged = []
    for note in own:
        given = {name: cell for name, cell in asdict(note).items() if cell or name == "share"}
        merged.append(replace(below.pop(note.sense, note), **given))
    left = max(100 - sum(note.share for note in own), 0)
    total = sum(note.share for note in below.values())
    return merged + [replace(note, share=left * note.share // (total or 1)) for note in below.values()]


def with_notes(senses: Sequence[Sense], by_file: NotesByFile) -> list[Sense]:
    """If the notes name senses, and none of these, they were written for another knowledge base and are ignored."""
    if not (notes := layered(by_file)):
        return list(senses)
    source = {note.gloss: file for file, own in reversed([*by_file.items()]) for note in own}
    by_tag = {note.sense: note for note in notes}
    added = [note for note in notes if note.sense.startswith(ADDED) and note.gloss]
    own = [next(filter(None, map(by_tag.get, (sense.tag, *sense.replaces))), None) for sense in senses]
    if len(added) < len(notes) and not any(own):
        return list(senses)
    if by_file.keys() != {PACKAGED_NOTES}:  # The user's shares are obeyed, whatever a corpus says.
        senses = [replace(sense, usage={}) for sense in senses]
    left = max(100 - sum(note.share for note in notes), 0) / (own.count(None) or 1)
    noted = [_noted(s, n, source[n.gloss]) if n else _unnoted(s, left) for s, n in zip(senses, own, strict=True)]
    taken = {name for sense in senses if sense.origin == "checked" for name in (sense.definition, *sense.replaces)}
    return noted + [_added(n, source[n.gloss]) for n in added if taken.isdisjoint((n.sense, n.gloss))]


def _unnoted(sense: Sense, share: float) -> Sense:
    return replace(sense, share=max(share, _UNSEEN) if sense.source == "dictionary" else share)


def _noted(sense: Sense, note: Note, source: str) -> Sense:
    sense = replace(sense, note=note, share=note.share)
    if sense.synset or sense.origin == "checked":
        is_guess = sense.pos_is_guess or (not sense.pos and language(sense.lang).uses_han)
        definition = sense.definition or note.gloss or None
        return replace(sense, definition=definition, pos=sense.pos or note.pos, pos_is_guess=is_guess)
    # A note knows better than a bilingual dictionary which gloss is a set's, and how common it is.
    awaits_tree = sense.is_set and not sense.kdml
    glosses = [note.gloss, sense.definition] if awaits_tree else [sense.definition, note.gloss]
    definition, *others = [*filter(None, glosses), None]
    is_guess = sense.pos_is_guess or (awaits_tree and not sense.pos)
    return replace(
        sense,
        pos=note.pos if is_guess else sense.pos,
        pos_is_guess=is_guess,
        definition=definition,
        defined_by=source if definition == note.gloss else sense.defined_by,
        glosses=(*filter(None, others), *sense.glosses),
        hypernyms=sense.hypernyms or (() if sense.sememes else split_terms(note.kind)),
        translations=(*note.translations, *sense.translations),
        usage={},
    )


def _added(note: Note, source: str) -> Sense:
    return Sense(
        lang=note.lang,
        lemma=note.word,
        tag=note.sense,
        source="notes",
        words=(note.word,),
        pos=note.pos,
        pos_is_guess=language(note.lang).uses_han,
        definition=note.gloss,
        defined_by=source,
        hypernyms=split_terms(note.kind),
        translations=note.translations,
        note=note,
        share=note.share,
    )
