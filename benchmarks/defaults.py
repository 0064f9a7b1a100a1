"""What most people do, with default settings, beside the last release. Each figure is of a whole process."""

import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from benchmarks.ranker import HINTS
from benchmarks.releases import Release, releases
from benchmarks.timing import Argument, Row, compare, count_statuses, forget_answers, run, write_rows
from benchmarks.workload import Workload

NEW_WORDS = {
    "English": ("doomscroller", "-d", "a person who keeps reading bad news on a phone"),
    "Chinese": ("外卖骑手", "-d", "骑车给顾客送外卖食品的人"),
}
REPEATS, COMMON_WORDS = 7, 20_000

_FETCH_MODEL = "from sfcw.vectors import *; open_vectors(DEFAULT_MODEL, offline=False).encode(['no table has this'])"


def first_word(workload: Workload) -> None:
    run(sys.executable, "-c", _FETCH_MODEL)
    both, seconds = releases(workload), {}
    for language, word in NEW_WORDS.items():
        for release in both:
            release.empty_home()
            seconds[release.name] = release.run("predict", *word).seconds
        compare(f"the first new {language} word, from an empty home", seconds)


def new_words(workload: Workload) -> None:
    both, repeats = releases(workload), workload.size(REPEATS)
    for language, word in NEW_WORDS.items():
        seconds = {release.name: release.median_seconds(repeats, "predict", *word) for release in both}
        compare(f"one new {language} word, median of {repeats}", seconds)


def common_words(workload: Workload) -> None:
    """The commonest words of each language, the first time that a machine is asked for them and the second."""
    from wordfreq import iter_wordlist

    both, size = releases(workload), workload.size(COMMON_WORDS)
    for lang in ("en", "zh"):
        words = (word for word in iter_wordlist(lang) if word.isalpha() and word.isascii() == (lang == "en"))
        rows = [{"word": word} for word in islice(words, size + 100)]
        with tempfile.TemporaryDirectory() as folder:
            whole, few = (
                write_rows(Path(folder, "all.jsonl"), rows[:size]),
                write_rows(Path(folder, "few.jsonl"), rows[size:]),
            )
            for release in both:
                release.run("batch", few)  # builds the indexes
                forget_answers(release.home)
            for when in ("the first time", "again"):
                seconds = {release.name: release.run("batch", whole).seconds for release in both}
                compare(f"batch of {size:,} common words, --lang {lang}, {when}", seconds)


def export(workload: Workload) -> None:
    both = releases(workload)
    with tempfile.TemporaryDirectory() as folder:
        command = ("data", "export", "-o", Path(folder, "all.tsv"), "--force")
        for release in both:
            release.empty_home()
        for when in ("from an empty home", "again"):
            seconds = {release.name: release.run(*command).seconds for release in both}
            compare(f"data export of the defaults, {when}", seconds)


def batches(workload: Workload) -> None:
    both = releases(workload)
    for protocol, counted in (("synset", "synsets"), ("zh", "Chinese words")):
        _compare_batches(f"{counted}, --ignore-known", workload.test_rows(protocol), both, "--ignore-known")


def definitions(workload: Workload) -> None:
    """Each ends in a full stop that WordNet's lacks. It still names its synset, unless listed senses are ignored."""
    rows = [{**row, "definition": f"{row['definition']}."} for row in workload.test_rows("word")]
    both = releases(workload)
    _compare_batches("definitions of senses that nobody annotated", rows, both, "--kb", workload.training_file)
    _compare_batches("definitions, each embedded, --ignore-known", rows, both, "--ignore-known")


def sentences(workload: Workload) -> None:
    """Words in the sentences that a language model wrote for the ranker."""
    both, lines = releases(workload), [line.split("\t") for line in HINTS.read_text("utf-8").splitlines()]
    for lang in ("en", "zh"):
        rows = [{"word": cells[1], "context": cells[5]} for cells in lines if cells[0] == lang and cells[5]]
        _compare_batches(f"words in sentences, --lang {lang}", rows, both)


def _compare_batches(counted: str, rows: Sequence[Row], both: Iterable[Release], *options: Argument) -> None:
    """With the indexes built, on a machine that has never answered these rows."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        whole, few = write_rows(Path(folder, "all.jsonl"), rows), write_rows(Path(folder, "few.jsonl"), rows[::40])
        for release in both:
            release.run("batch", few, *options)
            forget_answers(release.home)
            output = Path(folder, f"{release.name}.jsonl")
            seconds[release.name] = release.run("batch", whole, "-o", output, *options).seconds
            print(f"{release.name}: {count_statuses(output)}")
    compare(f"batch of {len(rows):,} {counted}", seconds)


def fitting(workload: Workload) -> None:
    """Only memory is compared, so the two run at once."""
    lines = workload.training_file.read_bytes().splitlines(keepends=True)
    kb = workload.folder / "fit-kb.tsv"
    kb.write_bytes(b"".join(lines[: workload.size(len(lines))]))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        runs = {r.name: pool.submit(r.run, "fit", "--kb", kb, "-o", Path(folder, r.name)) for r in releases(workload)}
        megabytes = {name: future.result().megabytes for name, future in runs.items()}
    compare(f"peak memory of fit on {workload.size(len(lines)):,} senses", megabytes, "MB")
