"""Tags a file of any size, as a job that streams and can go on from where it stopped."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import msgspec

from sfcw.bulk.coordinator import Written
from sfcw.bulk.crew import Crew
from sfcw.bulk.job import Job, run_job
from sfcw.bulk.output import LinesWriter, Run
from sfcw.bulk.tally import Tally
from sfcw.storage.files import output_file, output_format
from sfcw.storage.index import digest, file_digest
from sfcw.tables import as_file
from sfcw.tables.parquet import require_parquet
from sfcw.text.corpus import Corpus
from sfcw.text.readers.formats import Format
from sfcw.text.tagger import Tagger, numbered
from sfcw.text.tagging import TaggedPassage, Tagging
from sfcw.text.untagged import Leftovers
from sfcw.text.writing import write_words

FORMATS = (".jsonl", ".ndjson", ".conllu", ".csv", ".tsv", ".xlsx", ".parquet")

_ALONE = Crew(workers=1)
_encode_lines = msgspec.json.Encoder().encode_lines
_decode = msgspec.json.Decoder(TaggedPassage).decode


def tag_file(
    tagger: Tagger,
    source: Path | str,
    output: Path | str | None = None,
    *,
    force: bool = False,
    columns: Mapping[str, str] | None = None,
    segmented: bool = False,
    format: Format | None = None,
    crew: Crew = _ALONE,
) -> Tally:
    """Tags a text or a corpus, from a file or standard input (`-`). The tally counts passages.

    Without `output`, JSON Lines go to standard output. A dry run writes nothing. `Crew()` uses every core.
    """
    predictor = tagger.predictor
    file = output_file(output)
    suffix = _format_of(file) if file else None
    with as_file(source) as (copy, name):
        text = Corpus(copy, name, predictor.options, columns or {}, segmented, format)
        # Reading is quick, and finds a fault in the last line before any work is done.
        count = sum(1 for _ in text.passages())

        def results(done: int, earlier: Iterator[bytes | None]) -> Generator[Written, None, None]:
            return Tagging(tagger, crew, suffix == ".conllu").results(text.passages(), done, earlier)

        if predictor.options.dry_run:
            deque(results(0, iter(())), maxlen=0)
            return Tally()
        job = Job(
            source,
            lambda: Run(file_digest(copy), _fingerprint(tagger, text)),
            lambda: count,
            results if file else lambda done, earlier: _as_words(results(done, earlier)),
            _writer(suffix, adds_ids=text.format != "conllu") if suffix else None,
            unit="passage",
        )
        return run_job(job, file, force=force)


def _fingerprint(tagger: Tagger, text: Corpus) -> str:
    task = "tag with an LLM" if tagger.llm else "tag"
    return digest(tagger.predictor.fingerprint(), tagger.spacy_model, text.fingerprint(), task)


def _format_of(file: Path) -> str:
    suffix = output_format(file, FORMATS)
    if suffix == ".parquet":
        require_parquet()
    return suffix


def _as_words(results: Iterable[Written]) -> Generator[Written, None, None]:
    """Turns the journal's line for each passage into a line for each word."""
    before, left = 0, Leftovers()
    for lines, outcomes in results:
        sentences = [words for each in _passages(lines.splitlines(), left) for words in each.sentences]
        yield Written(_encode_lines(numbered(sentences, before + 1)), outcomes)
        before += len(sentences)
    left.warn()


def _passages(lines: Iterable[bytes], left: Leftovers) -> Iterator[TaggedPassage]:
    for passage in map(_decode, lines):
        left.add(passage.untagged)
        yield passage


def _writer(suffix: str, *, adds_ids: bool) -> LinesWriter:
    """Writes the output from the whole journal, so it also warns of what an interrupted run left untagged."""

    def write(lines: Iterable[bytes], stream: BinaryIO) -> None:
        tagged = _passages(lines, left := Leftovers())
        if suffix == ".conllu":
            blocks = enumerate((block for passage in tagged for block in passage.conllu), 1)
            stream.writelines((f"# sent_id = {n}\n{block}" if adds_ids else block).encode() for n, block in blocks)
        else:
            write_words(suffix, numbered(words for passage in tagged for words in passage.sentences), stream)
        left.warn()

    return write
