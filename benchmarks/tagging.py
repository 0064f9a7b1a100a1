"""Tagging English, against spaCy's own pipeline on the same text; and its memory on ten times as much.

Without --text, sentences are made of three of WordNet's examples each. None repeats, and their vocabulary is far
larger than that of real prose.
"""

import random
import re
import tempfile
import time
import zipfile
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path

from benchmarks.timing import SFCW, count_statuses, report, run
from benchmarks.workload import Workload
from sfcw.resources.downloads import datasets

WORDS = 200_000
MODEL = "en_core_web_sm"


def speed(workload: Workload) -> None:
    """Both run in this process with their models loaded. Ours reads and writes files, and spaCy's does neither."""
    if _lacks_spacy():
        return
    import spacy

    from sfcw import Predictor, Tagger
    from sfcw.storage.garbage import collect_garbage_rarely
    from sfcw.text.job import tag_file

    collect_garbage_rarely()
    words, seconds = workload.size(WORDS), []
    tagger, nlp = Tagger(Predictor(starter_fallback=False)), spacy.load(MODEL)
    with tempfile.TemporaryDirectory() as folder:
        text, output = _write_text(Path(folder, "text.txt"), workload, words), Path(folder, "out.jsonl")
        for _ in ("scoring the senses", "with them scored"):
            started = time.perf_counter()
            tag_file(tagger, text, output, force=True)
            seconds.append(time.perf_counter() - started)
        print(f"{words:,} words, of which {count_statuses(output)}")
        paragraphs, started = text.read_text("utf-8").split("\n\n"), time.perf_counter()
    for _ in nlp.pipe(paragraphs):
        pass
    theirs = ("spaCy's pipeline", time.perf_counter() - started)
    report(("tag, loading and scoring each sense", seconds[0]), theirs)
    report(("tag, with the senses scored", seconds[1]), theirs)


def memory(workload: Workload) -> None:
    if _lacks_spacy():
        return
    sizes = [workload.size(WORDS), 10 * workload.size(WORDS)]
    with tempfile.TemporaryDirectory() as folder:
        texts = [_write_text(Path(folder, f"{size}.txt"), workload, size) for size in (100, *sizes)]
        _, few, many = (run(SFCW, "tag", text, "-o", text.with_suffix(".jsonl")).megabytes for text in texts)
    print(f"peak memory: {many / few:.2f} times ({few:.0f} MB at {sizes[0]:,} words, {many:.0f} MB at {sizes[1]:,})")


def _lacks_spacy() -> bool:
    if lacks := not (find_spec("spacy") and find_spec(MODEL)):
        print(f"skipped: it needs the extra `spacy`, and {MODEL}")
    return lacks


def _write_text(file: Path, workload: Workload, words: int) -> Path:
    paragraphs = cycle(workload.text.read_text("utf-8").split("\n\n")) if workload.text else _made_up_paragraphs()
    with file.open("w", encoding="utf-8") as text:
        while words > 0:
            text.write(f"{(paragraph := next(paragraphs))}\n\n")
            words -= len(paragraph.split())
    return file


def _made_up_paragraphs() -> Iterator[str]:
    with zipfile.ZipFile(datasets()["wordnet"].fetch()[0]) as archive:
        data = b"".join(archive.read(f"wordnet/data.{name}") for name in ("noun", "verb", "adj", "adv")).decode()
    examples, chance = [found for found in re.findall(r'; "([^"\n]+?)[.!?]*"', data) if " " in found], random.Random(0)
    while True:
        sentences = ("{}, and {}; {}.".format(*chance.sample(examples, 3)) for _ in range(5))
        yield " ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)
