"""The ways in which a sense is asked about, and how often. The shares were set by judgement, and checked on dev."""

from typing import Literal, NamedTuple

from sfcw.languages import Lang

Asking = Literal[
    "synset",
    "definition",
    "fields",
    "word",
    "coined",
    "reworded",
    "borrowed",
    "figurative",
    "merged",
    "narrowed",
    "cited",
    "as given",
]
"""Most are explained by the `Imitator`'s method of the same name."""


class Situation(NamedTuple):
    asking: Asking
    share: float
    """Of all examples; or, for rows from a file, of those rows."""
    thesaurus: bool = False
    bilingual: bool = False
    vectors: bool = True
    lexicon: Literal["whole", "third", "tenth", "sets", "starter"] = "whole"
    known: bool = False
    """Whether the sense's own entry stays in sight."""
    with_fields: bool = False
    """Whether a defined sense also comes with its own fields, whatever spelling it is asked under."""


SITUATIONS: dict[Lang, tuple[Situation, ...]] = {
    "en": (
        Situation("synset", 22, thesaurus=True, bilingual=True),
        Situation("synset", 16, thesaurus=True),
        Situation("definition", 16),
        Situation("fields", 6),
        Situation("fields", 8, bilingual=True),
        Situation("borrowed", 4),
        Situation("figurative", 3, bilingual=True),
        Situation("figurative", 2, lexicon="tenth"),
        Situation("borrowed", 6, thesaurus=True, bilingual=True),
        Situation("reworded", 2, thesaurus=True, bilingual=True),
        Situation("reworded", 1.5, thesaurus=True, bilingual=True, known=True),
        Situation("reworded", 0.5, known=True),
        Situation("word", 4),
        Situation("word", 1, thesaurus=True, bilingual=True),
        Situation("word", 1, lexicon="tenth"),
        Situation("cited", 2),
        Situation("synset", 1.5, thesaurus=True, bilingual=True, vectors=False),
        Situation("definition", 1.5, vectors=False),
        Situation("fields", 1, vectors=False),
        Situation("word", 0.5, vectors=False),
        Situation("synset", 1.5, thesaurus=True, lexicon="tenth"),
        Situation("definition", 4, lexicon="tenth"),
        Situation("definition", 1, lexicon="sets"),
        Situation("synset", 1, thesaurus=True, lexicon="starter"),
        Situation("definition", 1, lexicon="starter"),
        Situation("fields", 0.7, lexicon="starter"),
        Situation("definition", 1, vectors=False, lexicon="starter"),
        Situation("word", 0.3, vectors=False, lexicon="starter"),
        Situation("coined", 6),
        Situation("coined", 1.5, lexicon="tenth"),
    ),
    "zh": (
        Situation("word", 14, thesaurus=True, vectors=False),
        Situation("word", 16, vectors=False),
        Situation("word", 18, thesaurus=True, bilingual=True, vectors=False),
        Situation("word", 8, bilingual=True, vectors=False),
        Situation("definition", 10, bilingual=True, vectors=False),
        Situation("definition", 3, thesaurus=True, bilingual=True, vectors=False),
        Situation("definition", 2, vectors=False),
        Situation("borrowed", 7, thesaurus=True, bilingual=True, vectors=False),
        Situation("borrowed", 2, bilingual=True, vectors=False),
        Situation("figurative", 3, bilingual=True, vectors=False),
        Situation("merged", 7, thesaurus=True, bilingual=True, vectors=False),
        Situation("reworded", 1, thesaurus=True, bilingual=True, vectors=False, known=True),
        Situation("fields", 4, bilingual=True, vectors=False),
        Situation("word", 12, vectors=False, lexicon="third"),
        Situation("word", 4, thesaurus=True, vectors=False, lexicon="third"),
        Situation("word", 1.5, vectors=False, lexicon="tenth"),
        Situation("word", 4, thesaurus=True, lexicon="third"),
        Situation("word", 4, lexicon="third"),
        Situation("definition", 2, bilingual=True, lexicon="third"),
        Situation("definition", 3, thesaurus=True, bilingual=True, vectors=False, with_fields=True),
        Situation("borrowed", 6, thesaurus=True, bilingual=True, vectors=False, with_fields=True),
        Situation("figurative", 4, bilingual=True, vectors=False, with_fields=True),
        Situation("merged", 1.5, thesaurus=True, bilingual=True, vectors=False, with_fields=True),
    ),
}
ROW_SITUATIONS: dict[Lang, tuple[Situation, ...]] = {
    "en": (
        Situation("as given", 1),
        Situation("as given", 1, bilingual=True),
        Situation("as given", 1, thesaurus=True, bilingual=True),
    ),
    "zh": (
        Situation("as given", 1, bilingual=True, vectors=False),
        Situation("as given", 1, thesaurus=True, bilingual=True, vectors=False, known=True),
        Situation("reworded", 0.5, thesaurus=True, bilingual=True, vectors=False, known=True),
        *[Situation("narrowed", 1, thesaurus=True, bilingual=True, vectors=False, known=True)] * 6,
        Situation("borrowed", 1, thesaurus=True, bilingual=True, vectors=False),
    ),
}
