"""What the user may add to a search by description: an LLM that guesses the word, and a model that reads glosses."""

from functools import cached_property
from typing import TYPE_CHECKING

from sfcw.errors import CallError, NotAskedError
from sfcw.languages import HAN, Lang
from sfcw.predictor import Predictor

if TYPE_CHECKING:
    from sfcw.vectors import Vectors

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Aids:
    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    @property
    def has_llm(self) -> bool:
        from sfcw.backends.context import is_llm

        return bool((name := self._predictor.options.provider) and is_llm(name))

    @cached_property
    def model(self) -> "Vectors | None":
        """That of `--vectors`, if it reads sentences and is not the one that the glossaries were made with."""
        from sfcw.vectors import DEFAULT_MODEL, open_vectors

        options = self._predictor.options
        if not options.vectors or options.vectors in ("none", DEFAULT_MODEL):
            return None
        model = open_vectors(options.vectors, offline=options.offline)
        return model if model.reads_sentences else None

    def guesses(self, text: str, lang: Lang) -> list[str]:
        """The LLM's words for a description. A dry run has none."""
        from sfcw.llm.tasks.find import find_prompt, parse_guesses

        llm = self._predictor.llm()
        (answer,) = llm.broker.ask(llm.client, [find_prompt(text, lang)])
        if isinstance(answer, NotAskedError):
            return []
        if isinstance(answer, CallError):
            raise answer
        return parse_guesses(answer)

    def advice(self, text: str) -> list[str]:
        if not text or self.has_llm or self.model:
            return []
        if HAN.search(text):
            return [
                "Chinese is read word by word, since the default model reads only English; "
                f"an LLM (--backend) would find more, and so would --vectors {MULTILINGUAL_MODEL}"
            ]
        reader = self._predictor.toolkit("en").ranker.reader
        return [*reader.warnings("topics"), *reader.warnings("model")]
