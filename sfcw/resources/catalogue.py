"""Every index and model, declared once. The data sets that they are made from are pinned in datasets.toml."""

from collections.abc import Iterator
from typing import NamedTuple


class Resource(NamedTuple):
    name: str
    """Begins the names of its index files."""
    title: str
    """For messages. `{}` stands for the source that it is made from."""
    version: int = 1
    """Raise this whenever its content changes for the same sources."""
    seconds: float = 0
    """About how long it takes to build from the default sources, for the progress bar."""
    needs: tuple["Resource", ...] = ()
    without: str | None = None
    """The warning in a result that was made without it. None if it is required."""
    source: str | None = None
    """The name of what it is made from, once `of` has given one."""

    def of(self, source: str) -> "Resource":
        return self._replace(title=self.title.format(source), source=source)

    def with_needs(self) -> Iterator["Resource"]:
        yield self
        for needed in self.needs:
            yield from needed.with_needs()


_UNFETCHED = "predicted without {}, which could not be fetched"

# Thesauri and dictionaries
WORDNET = Resource("wordnet", "{}", 3, 3, without=_UNFETCHED)
OTHER_WORDNET = Resource("other-wordnet", "{}", 3, 1.5, (WORDNET,), _UNFETCHED)
CILIN = Resource("cilin", "{}", 2, 0.4, without=_UNFETCHED)
CEDICT = Resource("cedict", "CC-CEDICT", 3, 2.5, without=_UNFETCHED)
DEFINITIONS = Resource("definitions", "the Chinese definitions", 2, 0.2, without=_UNFETCHED)
BABELNET_IDS = Resource("babelnet-ids", "BabelNet's ids", 2, 0.2, without=_UNFETCHED)
SENSE_KEYS = Resource("sense-keys", "WordNet's sense keys", 2, 1.5)
INTERLINGUAL_IDS = Resource("interlingual-ids", "the interlingual index", 2, 1)
TRANSLATIONS = Resource("translations", "the bilingual dictionaries", needs=(OTHER_WORDNET, CEDICT), without=_UNFETCHED)
DICTIONARY = Resource("dictionary", "{}")
NOTES = Resource("notes", "the notes in {}", 2, 0.3)

# Annotations
KNOWLEDGE_BASE = Resource("knowledge-base", "{}", 3, 2.5, (WORDNET,), _UNFETCHED)
USER_LEXICON = Resource("user-lexicon", "{}", KNOWLEDGE_BASE.version + 2)
SAMPLE = Resource("sample", "a sample of {}", KNOWLEDGE_BASE.version)
OVERLAP = Resource("overlap", "the overlap of the lexicons", 3, 0.3)
LEXICON = Resource("lexicon", "{}", needs=(KNOWLEDGE_BASE, OVERLAP), without=_UNFETCHED)

# Vectors
MODEL = Resource("model", "embeddings", without="predicted without embeddings, whose model is not downloaded")
WORD_VECTORS = Resource("word-vectors", "{}")
TOPICS = Resource("topics", "WordNet's topics", 2, 6, (WORDNET,), _UNFETCHED)

# Search by meaning
GLOSSARY = Resource("glossary", "the {} glosses", 6, 10, (TOPICS,))
FREQUENCIES = Resource("frequencies", "the frequencies of words", 1, 0.5)
LEXICON_GLOSSARY = Resource("lexicon-glossary", "the definitions of {}", GLOSSARY.version, 0.3)

# What scorers compute from a lexicon
TREE_PARTS = Resource("tree-parts", "the sememes of {}", 1, 0.5)
PARTS = Resource("parts", "the parts of the trees", TREE_PARTS.version, 0.1, (TREE_PARTS,))
TOTALS = Resource("totals", "the counts of the trees", PARTS.version, 0.1, (PARTS,))
TOKENS = Resource("tokens", "the tokens of {}", 5, 4)
EMBEDDINGS = Resource("embeddings", "the vectors of {}", 1, 1, (MODEL,))
ASSOCIATIONS = Resource("associations", "the associations of {}", TOKENS.version, 1, (TOKENS,))
REGRESSION = Resource("regression", "the regression of {}", 1, 0.3, (EMBEDDINGS,))
SEMEME_NAMES = Resource("sememe-names", "the sememes' names", 1, 0.1)
NAME_VECTORS = Resource("name-vectors", "the vectors of the sememes' names in {}", 1, 2, (MODEL,))

SCORER = Resource(
    "scorer",
    "the scorer",
    needs=(LEXICON, CILIN, TRANSLATIONS, TOTALS, ASSOCIATIONS, REGRESSION, SEMEME_NAMES, NAME_VECTORS),
)
