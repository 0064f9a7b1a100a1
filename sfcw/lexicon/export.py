"""A knowledge base as the rows of a table, which read back as the same knowledge base."""

from collections.abc import Iterator, Sequence

from sfcw.languages import word_key
from sfcw.lexicon.lexicon import Lexicon
from sfcw.lexicon.sense import RANK_COLUMN
from sfcw.prediction import Prediction


class Export:
    """A row for each word of each sense. Writers may go through it twice."""

    def __init__(self, lexicons: Sequence[Lexicon]) -> None:
        self._lexicons = lexicons

    def __iter__(self) -> Iterator[Prediction]:
        for lexicon in self._lexicons:
            for number, sense in enumerate(lexicon.senses):
                for word in sense.words or (None,):
                    yield Prediction(
                        word=word,
                        definition=sense.definition,
                        pos=sense.pos,
                        lang=sense.lang,
                        synset=sense.synset,
                        babelnet=sense.babelnet,
                        extra={RANK_COLUMN: lexicon.by_word[word_key(word)].index(number) + 1} if word else {},
                        status="known",
                        kdml=sense.kdml,
                        sememes=list(sense.sememes),
                        kb=lexicon.names,
                    )
