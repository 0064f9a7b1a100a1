"""`sfcw fit`: fusion's weights for a knowledge base."""

import argparse
import logging
from pathlib import Path
from typing import TYPE_CHECKING

from sfcw.cli.options import add_knowledge_options, options_from
from sfcw.languages import HOWNET, language
from sfcw.storage.files import require_free, writing

if TYPE_CHECKING:
    from sfcw.lexicon import Lexicon
    from sfcw.predictor import Predictor
    from sfcw.scorers import ScorerContext
    from sfcw.scorers.fusion.training.examples import Materials

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", required=True, type=Path, metavar="WEIGHTS", help="the file to write, for --weights")
    add("--force", action="store_true", help="overwrite that file")
    add("--fields", metavar="FILE", help="senses with real definitions or an LLM's fields (default: imitated)")
    add("--vectors", metavar="MODEL|FILE|none", help="the vectors that the weights will be used with")
    add("--examples", type=int, metavar="N", help="learn from at most this many examples; fewer are quicker")
    add_knowledge_options(parser)


def run(args: argparse.Namespace) -> int:
    from sfcw.predictor import Predictor
    from sfcw.scorers.fusion.training.fitting import fit
    from sfcw.tables import read_table

    require_free(args.output, force=args.force)
    options = options_from(args, starter_fallback=False)
    rows = (
        read_table(args.fields, encoding=options.encoding, sheet=options.sheet, require=False) if args.fields else None
    )
    weights = fit(materials_of(Predictor(options)), rows, args.examples)
    with writing(args.output, force=args.force) as stream:
        stream.write(weights.to_bytes())
    _log.info("Wrote %s; use it with --weights", args.output)
    return 0


def materials_of(predictor: "Predictor") -> "Materials":
    """For the language of `--lang`, or else the one in which `--kb` has most senses."""
    from sfcw.scorers.fusion.training.examples import Materials

    options = predictor.options
    if options.lang or not options.kb:
        lang = language(options.lang or "en").hownet
    else:
        lang = max(HOWNET, key=lambda each: len(predictor.knowledge.lexicon(each)))

    local = predictor.with_options(backend="none" if options.backend == "none" else None, reviewer=None, review=False)
    whole = local.with_options(vectors="none").pipeline(lang).context

    def narrowed(lexicon: "Lexicon", other: "Lexicon | None", thesaurus: bool, vectors: bool) -> "ScorerContext":
        backend = None if thesaurus and whole.thesaurus else "none"
        changed = local.with_options(backend=backend, vectors=options.vectors if vectors else "none")
        return changed.pipeline(lang).over(lexicon, other).context

    return Materials(whole, predictor.with_options(kb="starter", lexicon=None).knowledge.lexicon(lang), narrowed)
