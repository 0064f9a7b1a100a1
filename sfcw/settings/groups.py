"""Every option, declared once. Each group adds to the one before, and the command line is derived from them."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

DEFAULT_SCORER = "fusion"

RUN_OPTIONS = ("offline", "starter_fallback", "concurrency", "timeout", "retries", "max_calls", "prompts_out")
"""These change how a run goes, and nothing that it writes."""
OPTIONS_WITHOUT_EFFECT = (*RUN_OPTIONS, "encoding", "sheet", "explain")
"""These change no word's answer. The last three change which rows are read, and how much of an answer is shown."""
SHAPING_OPTIONS = ("top", "depth", "min_confidence")
"""These cut an answer down once it has been predicted."""
FILE_OPTIONS = ("kb", "lexicon", "dictionary", "notes", "thesaurus", "vectors", "weights", "prompt", "replay")
"""These may name a file that is read. Some also take a built-in name, and some take several values."""
LARGE_FILE_OPTIONS = ("dictionary", "vectors")
"""The files of these may be too large to read whole on every run."""

Positive = Annotated[int, Meta(ge=1)]
Probability = Annotated[float, Meta(ge=0, le=1)]


class Flag(NamedTuple):
    """An option on the command line. One without a `metavar` is a switch."""

    help: str
    metavar: str | None = None
    name: str | None = None


class InputOptions(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Input"""

    encoding: Annotated[str | None, Flag("the input's encoding (default: detected)", "NAME")] = None
    sheet: Annotated[str | None, Flag("the sheet of a workbook to read", "NAME")] = None


class KnowledgeOptions(InputOptions, frozen=True, kw_only=True):
    """Knowledge"""

    kb: Annotated[
        tuple[str, ...],
        Flag(
            "annotations to use: babelsememe, babelsememe-sets, hownet-senses, hownet, openhownet, starter or a file; "
            "repeat to combine, the earlier taking precedence (default: babelsememe, hownet-senses, hownet)",
            "NAME|PATH",
        ),
    ] = ()
    lexicon: Annotated[str | None, Flag("your own senses, added to the knowledge bases in use", "FILE")] = None
    dictionary: Annotated[
        tuple[str, ...], Flag("further senses, with definitions, in any format that batch reads; repeatable", "FILE")
    ] = ()
    notes: Annotated[
        str | None,
        Flag("notes on senses, from `sfcw notes`, ahead of the packaged ones; none uses neither", "FILE|none"),
    ] = None
    thesaurus: Annotated[str | None, Flag("new-cilin, or your own thesaurus or wordnet", "NAME|PATH")] = None
    lang: Annotated[
        str | None, Flag("the words' language, such as en, zh or fr (default: told from the script)", "CODE")
    ] = None
    offline: Annotated[bool, Flag("open no connection")] = False
    parameters: Annotated[
        dict[str, str | int | float | bool],
        Flag("a scorer's parameter, such as sfcw.threshold=0.3; repeatable", "NAME=VALUE", "set"),
    ] = {}
    starter_fallback: bool = True
    """Whether to go on with the starter lexicon when the default knowledge bases cannot be fetched."""


class ScoringOptions(KnowledgeOptions, frozen=True, kw_only=True):
    """Scoring"""

    backend: Annotated[
        str | None,
        Flag(
            "where fields come from: wordnet, cilin, or an LLM such as openai, anthropic, ollama or local "
            "(default: wordnet; for Chinese, cilin)",
            "NAME|none",
        ),
    ] = None
    scorer: Annotated[str, Flag("fusion, sfcw, aspsw, spsw, sps, spwe or a plug-in", "NAME")] = DEFAULT_SCORER
    fallback: Annotated[str, Flag("the scorer for words on which the first abstains", "NAME|none")] = "aspsw"
    vectors: Annotated[str | None, Flag("an embedding model, or a word2vec or GloVe file", "MODEL|FILE|none")] = None
    weights: Annotated[str | None, Flag("fusion's weights, from `sfcw fit`", "FILE")] = None
    ignore_known: Annotated[bool, Flag("predict a known word with its own entry hidden")] = False


class OutputOptions(ScoringOptions, frozen=True, kw_only=True):
    """Results"""

    top: Annotated[Positive, Flag("length of the ranking", "N")] = 20
    depth: Annotated[Positive | None, Flag("keep only the first N layers of each tree", "N")] = None
    min_confidence: Annotated[Probability, Flag("abstain below this confidence, from 0 to 1", "X")] = 0.0
    explain: Annotated[bool, Flag("show the fields and the evidence behind each answer")] = False


class LlmOptions(OutputOptions, frozen=True, kw_only=True):
    """LLM (called only when --backend or --reviewer names one)"""

    model: Annotated[str | None, Flag("the model, in place of the preset's", "MODEL")] = None
    base_url: Annotated[str | None, Flag("the server, in place of the preset's", "URL")] = None
    prompt: Annotated[str | None, Flag("your own prompt template", "FILE")] = None
    parts: Annotated[
        Literal["auto", "local", "llm"],
        Flag("who splits a word; auto is the LLM if splitting here fails", "auto|local|llm"),
    ] = "auto"
    concurrency: Annotated[int, Meta(ge=1, le=1024), Flag("calls at a time", "N")] = 8
    timeout: Annotated[float, Meta(gt=0), Flag("the longest that one call may take", "SECONDS")] = 60.0
    retries: Annotated[int, Meta(ge=0, le=100), Flag("further tries after a passing failure", "N")] = 4
    max_calls: Annotated[
        Annotated[int, Meta(ge=0)] | None, Flag("stop the run rather than make more calls than this", "N")
    ] = None
    dry_run: Annotated[bool, Flag("count the calls and tokens, and make none")] = False
    prompts_out: Annotated[
        str | None, Flag("with --dry-run, write the prompts as a recording that lacks only replies", "FILE")
    ] = None
    replay: Annotated[str | None, Flag("answer from this recording alone", "FILE")] = None
    review: Annotated[bool, Flag("have the LLM pick or rewrite uncertain trees")] = False
    reviewer: Annotated[str | None, Flag("the LLM that reviews, if not the backend; implies --review", "NAME")] = None
    review_below: Annotated[Probability, Flag("the confidence below which a row is reviewed", "X")] = 0.7
