"""One module for each route, or for the routes of one thing."""

from sfcw.service.routes import (
    about,
    annotate,
    batch,
    completions,
    drawings,
    explorer,
    export,
    fields,
    health,
    lexicon,
    lists,
    metrics,
    neighbours,
    predict,
    sememes,
    similarity,
    tag,
    trees,
)

_PREDICTION = (predict, batch, fields, annotate, tag, export, drawings)
_LOOK_UP = (similarity, neighbours, sememes)
_LEXICON = (lexicon, lists, trees, completions)
_SERVICE = (about, health, metrics, explorer)

ROUTERS = [module.router for module in (*_PREDICTION, *_LOOK_UP, *_LEXICON, *_SERVICE)]
