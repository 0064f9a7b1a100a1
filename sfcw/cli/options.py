"""The options that commands share. Each becomes the field of `Options` with the same name."""

import argparse
from typing import Any

from sfcw.settings.options import Options


def add_knowledge_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("knowledge").add_argument
    add(
        "--kb",
        action="append",
        metavar="NAME|PATH",
        help="annotations to use: babelsememe, babelsememe-sets, hownet, openhownet, starter or a file; "
        "repeat to combine, the earlier taking precedence (default: babelsememe; for Chinese, hownet before it)",
    )
    add("--lexicon", metavar="FILE", help="your own senses, added to the knowledge bases in use")
    add("--encoding", metavar="NAME", help="the encoding of your files (default: detected)")
    add("--sheet", metavar="NAME", help="the sheet of a workbook to read")
    add("--thesaurus", metavar="NAME|PATH", help="new-cilin, or your own thesaurus in place of Cilin or WordNet")
    add("--lang", choices=["en", "zh"], help="the words' language (default: told from the script)")
    add("--offline", action="store_true", default=None, help="open no connection")
    add(
        "--set",
        action="append",
        dest="parameters",
        type=assignment,
        metavar="NAME=VALUE",
        help="a scorer's parameter, such as sfcw.threshold=0.3; repeatable",
    )


def add_prediction_options(parser: argparse.ArgumentParser) -> None:
    add_knowledge_options(parser)
    add = parser.add_argument_group("prediction").add_argument
    add(
        "--backend",
        metavar="NAME|none",
        help="where fields come from: wordnet, cilin, or an LLM such as openai, anthropic, ollama or local "
        "(default: wordnet; for Chinese, cilin)",
    )
    add("--scorer", metavar="NAME", help="fusion, sfcw, aspsw, spsw, sps, spwe or a plug-in (default: fusion)")
    add("--fallback", metavar="NAME|none", help="the scorer for words on which the first abstains (default: aspsw)")
    add("--vectors", metavar="MODEL|FILE|none", help="an embedding model, or a word2vec or GloVe file")
    add("--weights", metavar="FILE", help="fusion's weights, from `sfcw fit`")
    add("--ignore-known", action="store_true", default=None, help="predict a known word with its own entry hidden")
    add("--top", type=int, metavar="N", help="length of the ranking (default: 20)")
    add("--depth", type=int, metavar="N", help="keep only the first N layers of each tree")
    add("--min-confidence", type=float, metavar="X", help="abstain below this confidence, from 0 to 1")
    add("--explain", action="store_true", default=None, help="show the fields and the evidence behind each answer")
    _add_llm_options(parser)


def _add_llm_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("LLM (called only when --backend or --reviewer names one)").add_argument
    add("--model", help="the model, in place of the preset's")
    add("--base-url", metavar="URL", help="the server, in place of the preset's")
    add("--prompt", metavar="FILE", help="your own prompt template")
    add(
        "--parts", choices=["auto", "local", "llm"], help="who splits a word (default: the LLM if splitting here fails)"
    )
    add("--concurrency", type=int, metavar="N", help="calls at a time (default: 8)")
    add("--timeout", type=float, metavar="SECONDS", help="the longest that a server may stay silent (default: 60)")
    add("--retries", type=int, metavar="N", help="further tries after a passing failure (default: 4)")
    add("--max-calls", type=int, metavar="N", help="stop the run rather than make more calls than this")
    add("--dry-run", action="store_true", default=None, help="count the calls and tokens, and make none")
    add(
        "--prompts-out", metavar="FILE", help="with --dry-run, write the prompts as a recording that lacks only replies"
    )
    add("--replay", metavar="FILE", help="answer from this recording alone")
    add("--review", action="store_true", default=None, help="have the LLM pick or rewrite uncertain trees")
    add("--reviewer", metavar="NAME", help="the LLM that reviews, if not the backend; implies --review")
    add("--review-below", type=float, metavar="X", help="the confidence below which a row is reviewed (default: 0.7)")


def options_from(args: argparse.Namespace, **fixed: Any) -> Options:
    given = {name: value for name, value in vars(args).items() if name in Options.__struct_fields__}
    return Options.load(**given | {"parameters": dict(given.get("parameters") or ())} | fixed)


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name.strip(), value.strip()
