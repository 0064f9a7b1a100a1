"""Adding a sense to a large lexicon against a small one, and a prediction just after a change against any other."""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.timing import SFCW, Argument, median_seconds, report, run, write_rows
from benchmarks.workload import Workload
from sfcw.corrections.user import UserLexicon
from sfcw.lexicon.sense import AnnotatedSense

SMALL, LARGE = 100, 10_000
REPEATS, QUICK_REPEATS = 5, 101
TREE = "{tool|用具}"
NEW_WORD = ("dog doctor", "-d", "a person who treats sick dogs")


def measure(workload: Workload) -> None:
    words = (f"own{number}" for number in count())
    seconds: dict[tuple[str, int], float] = {}
    with tempfile.TemporaryDirectory() as folder:
        for size in (SMALL, LARGE):
            table = write_rows(Path(folder, f"table-{size}.jsonl"), _rows(workload.senses, size))
            mine = UserLexicon(Path(folder, f"mine-{size}.jsonl"), keep_unknown=True)
            mine.import_table(table)
            _after_a_change(f"--lexicon of {size:,}", _adding_to(mine, words), "--lexicon", mine.file)
            _after_a_change(f"--kb of {size:,}", _appending_to(table, words), "--kb", table, "--kb", "babelsememe")
            command = (SFCW, "lexicon", "add", "--lexicon", mine.file)
            seconds["command", size] = median(run(*command, next(words), TREE).seconds for _ in range(REPEATS))
            seconds["call", size] = median(_seconds(_adding_to(mine, words)) for _ in range(QUICK_REPEATS))
    for way in ("command", "call"):
        report((f"one {way} to add to {LARGE:,} senses", seconds[way, LARGE]), (f"to {SMALL}", seconds[way, SMALL]))


def _rows(senses: Sequence[AnnotatedSense], size: int) -> list[dict[str, object]]:
    """Real trees and definitions, under words that no knowledge base has."""
    chosen = senses[:: len(senses) // size][:size]
    return [{"word": f"new {s.words[0]}", "pos": s.pos, "definition": s.definition, "kdml": s.kdml} for s in chosen]


def _adding_to(lexicon: UserLexicon, words: Iterator[str]) -> Callable[[], object]:
    return lambda: lexicon.add(next(words), TREE)


def _appending_to(table: Path, words: Iterator[str]) -> Callable[[], object]:
    return lambda: table.write_bytes(table.read_bytes() + f'{{"word": "{next(words)}", "kdml": "{TREE}"}}\n'.encode())


def _after_a_change(name: str, change: Callable[[], object], *options: Argument) -> None:
    command = (SFCW, "predict", *NEW_WORD, *options)
    change()
    usual, after = median_seconds(REPEATS, *command), []
    for _ in range(REPEATS):
        change()
        after.append(run(*command).seconds)
    report((f"a new word just after a change to a {name}", median(after)), ("at any other time", usual))


def _seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started
