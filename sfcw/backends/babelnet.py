"""Looks up a synset or a word through BabelNet's HTTP API. Answers are cached, replayed and counted like an LLM's."""

import gzip
import os
from collections.abc import Sequence
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import msgspec

from sfcw.backends.context import BackendContext
from sfcw.errors import BackendError, CallError, RowError
from sfcw.fields import FieldKind, Query
from sfcw.languages import HOWNET, parse_pos, word_key
from sfcw.llm.broker import Broker
from sfcw.llm.failures import NoKeyError, RefusalError, not_a_reply
from sfcw.llm.presets import public_address
from sfcw.llm.provider import Provider
from sfcw.llm.records import Identity, Prompt
from sfcw.llm.tasks.entry import Entry
from sfcw.query import MAX_DEFINITION_LENGTH, MAX_FIELD_WORDS
from sfcw.senses.sense import Sense

ADDRESS = "https://babelnet.io/v9"
T = TypeVar("T")

# Each hypernym costs one of the day's requests.
_HYPERNYMS_READ = 3
_LEMMAS_OF_A_HYPERNYM = 3
_AFTER_WORDNET = "bn:00117660"
"""The ids below this are those of WordNet's synsets, which are the everyday senses."""


class _Quality(msgspec.Struct):
    type: str = ""


class _Lemma(msgspec.Struct, rename="camel"):
    full_lemma: str
    language: str
    source: str = ""
    lemma: _Quality | str | None = None

    @property
    def is_good(self) -> bool:
        """False for an alias or a machine translation."""
        return isinstance(self.lemma, _Quality) and self.lemma.type == "HIGH_QUALITY"


class _BabelSense(msgspec.Struct):
    properties: _Lemma


class _Gloss(msgspec.Struct):
    gloss: str
    language: str


class _Synset(msgspec.Struct):
    senses: list[_BabelSense] | None = None
    glosses: list[_Gloss] = []
    message: str = ""
    """An error comes as this alone."""

    def lemmas(self, language: str) -> list[str]:
        # Wikipedia's redirections are mostly misspellings and sub-topics.
        found = (sense.properties for sense in self.senses or () if not sense.properties.source.startswith("WIKIRED"))
        own = [lemma for lemma in found if lemma.language == language]
        best = [lemma for lemma in own if lemma.is_good] or own
        titles = (lemma.full_lemma.replace("_", " ") for lemma in best)
        return list(dict.fromkeys(title.partition(" (")[0] for title in titles))

    def gloss(self, language: str) -> str | None:
        return next((gloss.gloss[:MAX_DEFINITION_LENGTH] for gloss in self.glosses if gloss.language == language), None)


class _Id(msgspec.Struct):
    id: str


class _Pointer(msgspec.Struct, rename="camel"):
    relation_group: str = ""
    is_automatic: bool = False


class _Edge(msgspec.Struct):
    target: str
    pointer: _Pointer


class BabelNet(Provider):
    """A prompt is a request's path and query, without the key."""

    def __init__(self, broker: Broker, timeout: float) -> None:
        self._broker, self._timeout = broker, timeout
        self.identity = Identity("babelnet", public_address(os.environ.get("SFCW_BABELNET_URL") or ADDRESS), None, {})

    def describe(self, query: Query) -> Query:
        """Fills in what the query lacks. The synset's other lemmas are its synonyms."""
        babelnet, language = query.babelnet or "", query.lang.upper()
        (synset,) = self._synsets([babelnet], language)
        if not (lemmas := synset.lemmas(language)):
            raise RowError(f"BabelNet has no word for {babelnet} in {query.lang}; check the id, or try another --lang")
        word, synonyms, hypernyms = query.word or lemmas[0], query.synonyms, query.hypernyms
        if synonyms is None:
            synonyms = tuple([lemma for lemma in lemmas if word_key(lemma) != word_key(word)][:MAX_FIELD_WORDS]) or None
        if hypernyms is None:
            hypernyms = tuple(self._hypernyms(babelnet, language)) or None
        definition, pos = query.definition or synset.gloss(language), parse_pos(babelnet[-1])
        return msgspec.structs.replace(
            query, word=word, definition=definition, pos=pos, synonyms=synonyms, hypernyms=hypernyms
        )

    def entry(self, query: Query) -> Entry:
        """A word of any language, as the English lemmas and gloss of its synset."""
        request = urlencode({"lemma": query.word, "searchLang": query.lang.upper()})
        (text,) = self._ask([Prompt("word", query.word, f"getSynsetIds?{request}")])
        ids = [found.id for found in self._read(text, list[_Id]) if found.id.endswith(query.pos or "")]
        for synset in self._synsets(sorted(ids, key=lambda found: found >= _AFTER_WORDNET)[:1], "EN"):
            if lemmas := synset.lemmas("EN"):
                synonyms = lemmas[1 : MAX_FIELD_WORDS + 1]
                return Entry({"synonym": synonyms}, definition=synset.gloss("EN"), pos=query.pos, english=lemmas[0])
        return Entry(unknown=True)

    def connect(self) -> None:
        self.key = os.environ.get("BABELNET_API_KEY", "").strip()
        if not self.key:
            raise NoKeyError("get a key at https://babelnet.org/register and set BABELNET_API_KEY")

    def reply(self, prompt: str) -> str:
        # Unlike requests and httpx, urllib logs no address, and this one holds the key.
        address = f"{self.identity.address}/{prompt}&{urlencode({'key': self.key})}"
        try:
            response = urlopen(Request(address, headers={"Accept-Encoding": "gzip"}), timeout=self._timeout)
        except HTTPError as error:
            if error.code not in (400, 401, 403):
                raise
            response = error
        with response:
            body: bytes = response.read()
        if response.headers["Content-Encoding"] == "gzip":
            body = gzip.decompress(body)
        text = body.decode(errors="replace")
        try:
            answer = msgspec.json.decode(text, type=_Synset | list[object])
        except msgspec.DecodeError:
            raise not_a_reply(self.identity) from None
        if isinstance(answer, list) or answer.senses is not None:
            return text
        if "your key" in answer.message.lower():
            raise BackendError(f"BabelNet says: {answer.message} Check BABELNET_API_KEY, or run again tomorrow")
        raise RefusalError(f"BabelNet says: {answer.message}") if answer.message else not_a_reply(self.identity)

    def _hypernyms(self, babelnet: str, language: str) -> list[str]:
        (text,) = self._ask([Prompt("edges", babelnet, f"getOutgoingEdges?id={babelnet}")])
        edges = [edge for edge in self._read(text, list[_Edge]) if edge.pointer.relation_group == "HYPERNYM"]
        targets = dict.fromkeys(edge.target for edge in sorted(edges, key=lambda edge: edge.pointer.is_automatic))
        parents = self._synsets(list(targets)[:_HYPERNYMS_READ], language)
        return [lemma for parent in parents for lemma in parent.lemmas(language)[:_LEMMAS_OF_A_HYPERNYM]]

    def _synsets(self, ids: list[str], language: str) -> list[_Synset]:
        queries = {babelnet: urlencode({"id": babelnet, "targetLang": language}, safe=":") for babelnet in ids}
        texts = self._ask([Prompt("synset", babelnet, f"getSynset?{query}") for babelnet, query in queries.items()])
        return [self._read(text, _Synset) for text in texts]

    def _ask(self, prompts: list[Prompt]) -> list[str]:
        texts = []
        for prompt, answer in zip(prompts, self._broker.ask(self, prompts), strict=True):
            if isinstance(answer, NoKeyError):
                raise RowError(f"{prompt.word} needs BabelNet itself; {answer}, or pass a word and a definition")
            if isinstance(answer, CallError):
                raise answer
            texts.append(answer.text)
        return texts

    @staticmethod
    def _read(text: str, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(text, type=shape)
        except msgspec.DecodeError as error:
            raise RowError(
                f"BabelNet's answer has an unexpected form ({error}); pass a word and a definition"
            ) from None


class BabelNetBackend:
    """For a word that its own language's wordnet lacks. Fields are left to the thesaurus."""

    kinds: tuple[FieldKind, ...] = ()

    def __init__(self, context: BackendContext) -> None:
        self._babelnet = BabelNet(context.broker, context.options.timeout)

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> list[list[str]]:
        return [[] for _ in queries]

    def describe(self, queries: Sequence[Query], senses: Sequence[Sequence[Sense]]) -> list[Entry | CallError]:
        return [self._entry(query, own) for query, own in zip(queries, senses, strict=True)]

    def _entry(self, query: Query, senses: Sequence[Sense]) -> Entry | CallError:
        try:
            return Entry() if query.lang in HOWNET or senses or query.synset else self._babelnet.entry(query)
        except CallError as error:
            return error
        except RowError as error:
            return CallError(str(error))
