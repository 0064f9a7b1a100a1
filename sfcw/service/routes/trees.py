import asyncio
from typing import Annotated, Self

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.lexicon.checking import Problem, check_tree
from sfcw.sememes import Node, parse_kdml
from sfcw.sememes.drawing import tree_svg
from sfcw.service.engine import engine_of
from sfcw.service.messages import json_response, read_json
from sfcw.service.openapi import described
from sfcw.service.routes.drawings import Reading

router = APIRouter(tags=["lexicon"])

_MOST_PROBLEMS = 10
"""Each takes a search of all the names."""


class TypedTree(msgspec.Struct, forbid_unknown_fields=True):
    kdml: Annotated[str, msgspec.Meta(examples=["{tool:domian={medical}}"])]


class Branch(msgspec.Struct):
    label: str
    role: str | None
    quoted: bool
    children: list["Branch"]

    @classmethod
    def of(cls, node: Node) -> Self:
        return cls(node.label, node.role, node.quoted, list(map(cls.of, node.children)))


class CheckedDraft(msgspec.Struct):
    """`kdml` has both halves of each name. A tree with `problems` cannot be saved."""

    kdml: str
    roots: list[Branch]
    problems: list[Problem]
    svg: str
    reading: Reading


@router.post("/v1/trees", openapi_extra=described(body=TypedTree, result=CheckedDraft))
async def trees(request: Request) -> Response:
    """Checks and draws a tree that is being written, and saves nothing."""
    draft = await read_json(request, TypedTree)
    with engine_of(request).place_in_queue():
        return json_response(await asyncio.to_thread(_check, draft.kdml))


def _check(kdml: str) -> CheckedDraft:
    checked = check_tree(kdml)
    tree, problems = parse_kdml(checked.kdml), [Problem.of(*each) for each in checked.unknown[:_MOST_PROBLEMS]]
    return CheckedDraft(checked.kdml, list(map(Branch.of, tree.roots)), problems, tree_svg(tree), Reading.of(tree))
