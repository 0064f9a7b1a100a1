"""Questions about meanings, as `Lookup` answers them."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.languages import Lang, Pos
from sfcw.lookup import Comparison, Lookup, Meaning, SememeEntry
from sfcw.lookup.results import Measure
from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, json_response, read_json, read_query
from sfcw.service.openapi import described
from sfcw.service.variants import BackendChoice, VariantChoice

router = APIRouter(tags=["look-up"])

PartOfSpeech = Annotated[Pos | None, msgspec.Meta(description="Considers only the senses of this part of speech.")]
Measured = Annotated[Measure, msgspec.Meta(description="`sememes` is the paper's measure, by trees alone.")]
WordsIn = Annotated[Lang | None, msgspec.Meta(description="The language of the words listed.")]
Top = Annotated[int, msgspec.Meta(ge=1, le=1_000, description="How many words to list.")]


class PairQuery(Parameters, frozen=True):
    first: Annotated[str, msgspec.Meta(description="A word, a synset id or KDML.", examples=["doctor"])]
    second: Annotated[str, msgspec.Meta(description="A word, a synset id or KDML.", examples=["nurse"])]
    pos: PartOfSpeech = None
    measure: Measured = "meaning"


@router.get("/v1/similarity", openapi_extra=described(query=PairQuery, result=Comparison))
async def similarity(request: Request) -> Response:
    """How alike two meanings are, from 0 to 1. An unknown word is predicted first, without an LLM."""
    pair = read_query(request, PairQuery)
    return json_response(
        await engine_of(request).look_up(
            lambda it: it.similarity(pair.first, pair.second, pos=pair.pos, measure=pair.measure)
        )
    )


class Subject(Parameters, frozen=True):
    word: Annotated[str, msgspec.Meta(description="A word, a synset id or KDML.", examples=["doctor"])]
    pos: PartOfSpeech = None
    top: Top = 10
    lang: WordsIn = None
    measure: Measured = "meaning"


class NearestWords(msgspec.Struct):
    neighbours: list[Comparison]


@router.get("/v1/neighbours", openapi_extra=described(query=Subject, result=NearestWords))
async def neighbours(request: Request) -> Response:
    """The annotated words that are most like this one. Each is the `second` of a comparison."""
    subject = read_query(request, Subject)
    found = await engine_of(request).look_up(
        lambda it: it.neighbours(subject.word, subject.top, pos=subject.pos, lang=subject.lang, measure=subject.measure)
    )
    return json_response(NearestWords(found))


class Sought(msgspec.Struct, forbid_unknown_fields=True):
    """Needs `text`, `tree` or both."""

    text: Annotated[str, msgspec.Meta(description="What the word means.", examples=["a person who teaches"])] = ""
    tree: Annotated[str, msgspec.Meta(description="KDML that the sense's tree must contain.", examples=[""])] = ""
    lang: WordsIn = None
    top: Top = 10


class FoundWords(msgspec.Struct):
    words: list[Meaning]
    warnings: list[str]


@router.post("/v1/find", openapi_extra=described(query=BackendChoice, body=Sought, result=FoundWords))
async def find(request: Request) -> Response:
    """A reverse dictionary, the best first. If the backend is an LLM, its guesses join the candidates."""
    engine = engine_of(request)
    variant = engine.variants.chosen(VariantChoice(backend=read_query(request, BackendChoice).backend))
    sought = await read_json(request, Sought)
    asker = Lookup(variant.predictor)
    asks = asker.has_llm and not sought.tree
    guesses = await engine.ask(lambda: asker.guesses(sought.text, lang=sought.lang)) if asks else []

    def found(lookup: Lookup) -> FoundWords:
        words = lookup.find(sought.text, sought.top, lang=sought.lang, tree=sought.tree, guesses=guesses)
        return FoundWords(words, [] if asks or sought.tree else lookup.advice(sought.text))

    return json_response(await engine.look_up(found))


class SememeQuery(Parameters, frozen=True):
    name: Annotated[str, msgspec.Meta(description="A sememe, or either half of one.", examples=["tool"])]
    lang: WordsIn = None
    top: Top = 30
    skip: Annotated[int, msgspec.Meta(ge=0, le=1 << 31, description="How many words to pass over first.")] = 0


class Sememes(msgspec.Struct):
    sememes: list[SememeEntry]


@router.get("/v1/sememes", openapi_extra=described(query=SememeQuery, result=Sememes))
async def sememes(request: Request) -> Response:
    """Each sememe of this name: its place in the taxonomy, and the words that use it."""
    search = read_query(request, SememeQuery)
    found = await engine_of(request).look_up(
        lambda it: it.sememe(search.name, search.skip + search.top, lang=search.lang)
    )
    return json_response(Sememes([msgspec.structs.replace(it, words=it.words[search.skip :]) for it in found]))
