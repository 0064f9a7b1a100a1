"""Trees drawn, checked and completed as they are written. Nothing is saved."""

import asyncio
from functools import partial
from typing import Annotated, Literal, Self

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.corrections.user import MAX_TEXT
from sfcw.languages import Lang, Pos, word_key
from sfcw.lexicon import KnowledgeBases
from sfcw.lexicon.changes import UserSense
from sfcw.lexicon.checking import CheckedTree, Problem, check_tree
from sfcw.lexicon.doubts import quick_doubts
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.lookup import Lookup
from sfcw.query import MAX_WORD_LENGTH
from sfcw.sememes import Node, Tree, parse_kdml
from sfcw.sememes.drawing import tree_svg
from sfcw.sememes.paraphrase import glossary, paraphrase
from sfcw.service.completion import Completion, Kind
from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, json_response, read_json, read_query
from sfcw.service.openapi import described

router = APIRouter()


class Trees(msgspec.Struct, forbid_unknown_fields=True):
    kdml: Annotated[list[str], msgspec.Meta(max_length=100, examples=[["{tool|用具:{measure|测量:instrument={~}}}"]])]


class Reading(msgspec.Struct):
    """A tree as an English sentence, and what each of its roles and references means."""

    sentence: str
    glossary: dict[str, str]

    @classmethod
    def of(cls, tree: Tree) -> Self:
        return cls(paraphrase(tree, hownet_taxonomy()), glossary(tree))


class Drawings(msgspec.Struct):
    svg: list[str]
    readings: list[Reading]


@router.post("/v1/drawings", tags=["prediction"], openapi_extra=described(body=Trees, result=Drawings))
async def drawings(request: Request) -> Response:
    """Each tree as SVG, just as a notebook shows it, and in words."""
    read_query(request, Parameters)
    trees = await read_json(request, Trees)
    with engine_of(request).place_in_queue():
        return json_response(await asyncio.to_thread(_draw, trees.kdml))


def _draw(definitions: list[str]) -> Drawings:
    trees = list(map(parse_kdml, definitions))
    return Drawings(list(map(tree_svg, trees)), list(map(Reading.of, trees)))


Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]


class TypedTree(msgspec.Struct, forbid_unknown_fields=True):
    """A tree that is being written. The fields besides `kdml` serve only to find `doubts`."""

    kdml: Annotated[str, msgspec.Meta(examples=["{tool:domian={medical}}"])]
    word: Text = ""
    lang: Text = "en"
    pos: Pos | Literal[""] = ""
    definition: Text = ""
    replaces: Annotated[Text | None, msgspec.Meta(description="The tree whose place it is to take.")] = None


class Branch(msgspec.Struct):
    label: str
    role: str | None
    quoted: bool
    children: list["Branch"]

    @classmethod
    def of(cls, node: Node) -> Self:
        return cls(node.label, node.role, node.quoted, list(map(cls.of, node.children)))


class CheckedDraft(msgspec.Struct):
    """`kdml` has both halves of each name. A tree with `problems` cannot be saved; one with `doubts` can."""

    kdml: str
    roots: list[Branch]
    problems: list[Problem]
    doubts: list[str]
    svg: str
    reading: Reading


@router.post("/v1/trees", tags=["lexicon"], openapi_extra=described(body=TypedTree, result=CheckedDraft))
async def trees(request: Request) -> Response:
    """Checks and draws a tree that is being written, and saves nothing."""
    draft, engine = await read_json(request, TypedTree), engine_of(request)
    checked = check_tree(draft.kdml)
    problems = await engine.look_up(partial(_problems, checked)) if checked.unknown else []
    with engine.place_in_queue():
        doubts = await asyncio.to_thread(_doubts, draft, checked, engine.variants.predictor.knowledge)
        return json_response(await asyncio.to_thread(_drawn, checked, problems, doubts))


def _problems(checked: CheckedTree, lookup: Lookup) -> list[Problem]:
    return checked.problems(lambda word: [offer.name for offer in lookup.offer(word)])


def _doubts(draft: TypedTree, checked: CheckedTree, knowledge: KnowledgeBases) -> list[str]:
    knowledge.refresh()
    key = word_key(draft.word)
    others = (own for own in knowledge.own_senses if own.kdml != draft.replaces or word_key(own.word) != key)
    sense = UserSense(draft.word, checked.kdml, draft.lang, draft.pos or None, draft.definition or None)
    return [doubt.reason for doubt in quick_doubts(sense, others)]


def _drawn(checked: CheckedTree, problems: list[Problem], doubts: list[str]) -> CheckedDraft:
    tree = parse_kdml(checked.kdml)
    roots = list(map(Branch.of, tree.roots))
    return CheckedDraft(checked.kdml, roots, problems, doubts, tree_svg(tree), Reading.of(tree))


Typed = Annotated[str, msgspec.Meta(max_length=MAX_WORD_LENGTH, description="What has been typed.", examples=["hum"])]


class Beginning(Parameters, frozen=True):
    text: Typed = ""
    kind: Kind = "sememe"
    lang: Annotated[Lang, msgspec.Meta(description="The language of the examples.")] = "en"


class Completions(msgspec.Struct):
    completions: list[Completion]


@router.get("/v1/completions", tags=["lexicon"], openapi_extra=described(query=Beginning, result=Completions))
async def completions(request: Request) -> Response:
    """The sememes or roles that may be meant, each with words that use it. With no text, the commonest."""
    typed, engine = read_query(request, Beginning), engine_of(request)
    found = await engine.look_up(
        lambda it: engine.variants.completer(typed.kind, typed.lang).complete(typed.kind, typed.text, it)
    )
    return json_response(Completions(found))
