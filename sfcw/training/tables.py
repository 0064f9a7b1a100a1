"""Remakes the packaged tables that are computed from the wordnets and the notes."""

import numpy as np

from sfcw.languages import HAN, HOWNET, LANGUAGES
from sfcw.senses.note import ADDED, split_terms
from sfcw.senses.notebook import read_notes
from sfcw.senses.sense import PACKAGED
from sfcw.senses.suggestions import FINGERPRINTS, fingerprint
from sfcw.storage.files import writing
from sfcw.thesauri import Thesauri
from sfcw.vectors import DEFAULT_MODEL, sentence
from sfcw.vectors.onnx import OnnxVectors
from sfcw.vectors.table import VectorTable, write_table


def write_vectors(thesauri: Thesauri) -> None:
    glosses = [sentence(synset.words, synset.gloss) for synset in thesauri.wordnet]
    write_table(glosses, OnnxVectors(DEFAULT_MODEL, offline=False).encode(glosses))


def write_note_vectors() -> None:
    """Each added sense as `find` reads it, and in the two ways that fusion does: with its kind, and as a bare gloss."""
    texts = [
        text
        for note in read_notes(PACKAGED / "notes-en.tsv")
        if note.sense.startswith(ADDED)
        for text in (
            sentence([note.word], note.gloss),
            sentence([note.word, *split_terms(note.kind)[:1]], note.gloss),
            note.gloss,
        )
    ]
    VectorTable().write_notes(texts, OnnxVectors(DEFAULT_MODEL, offline=False).encode(texts))


def write_fingerprints(thesauri: Thesauri) -> None:
    """A checksum for each single word of the other wordnets whose script does not tell its language."""
    listed = {
        fingerprint(key, code)
        for code in LANGUAGES.keys() - HOWNET.keys()
        for key, _ in thesauri.wordnet_in(code).entries()
        if key.isalpha() and (max(key) < "\u0250" or not HAN.sub("", key)) and not thesauri.wordnet.concepts_of(key)
    }
    with writing(FINGERPRINTS, force=True) as stream:
        stream.write(np.array(sorted(listed), "<u4").tobytes())
