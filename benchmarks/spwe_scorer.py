"""`--scorer spwe` against a loop that takes one cosine at a time. The vectors are random and the trees real.

The loop is timed on a few queries and extrapolated. Unlike sfcw, it pays nothing for starting, reading or writing.
"""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.timing import batch_seconds, report, write_rows
from benchmarks.workload import Workload
from sfcw.lexicon.sense import AnnotatedSense
from sfcw.scorers.aspsw import AspswParameters
from sfcw.vectors.base import Floats

REPEATS = 5
WORDS, QUERIES, DIMENSIONS = 50_000, 5_000, 200
LOOPED_QUERIES = 10


def measure(workload: Workload) -> None:
    queries, size = workload.size(QUERIES), workload.size(WORDS)
    words = [f"word{number}" for number in range(size + queries)]
    vectors = np.random.default_rng(0).standard_normal((len(words), DIMENSIONS), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    senses = list(islice(cycle(sense for sense in workload.senses if sense.kdml), size))
    annotations = ({"word": word, "kdml": sense.kdml} for word, sense in zip(words[:size], senses, strict=True))
    kb = write_rows(workload.folder / "spwe-kb.jsonl", annotations)
    file = _write_word2vec(workload.folder / "spwe-vectors.bin", words, vectors)
    options = ("--scorer", "spwe", "--fallback", "none", "--backend", "none")
    rows = [{"word": word} for word in words[size:]]
    ours = median(batch_seconds(rows, "--kb", kb, "--vectors", file, *options) for _ in range(REPEATS))
    looped = vectors[size:][:LOOPED_QUERIES]
    print(f"{size:,} annotated words; each loop is timed on {len(looped)} queries and extrapolated")
    for name, cosine in (("plain loop", _cosine), ("loop that skips the norms", np.dot)):
        report((name, queries * _seconds_a_query(looped, list(vectors[:size]), senses, cosine)), ("spwe", ours))


def _write_word2vec(file: Path, words: Sequence[str], vectors: Floats) -> Path:
    with file.open("wb") as stream:
        stream.write(b"%d %d\n" % vectors.shape)
        stream.writelines(f"{word} ".encode() + row.tobytes() for word, row in zip(words, vectors, strict=True))
    return file


def _cosine(a: Floats, b: Floats) -> float:
    return np.dot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b))


def _seconds_a_query(
    queries: Floats,
    vectors: Sequence[Floats],
    senses: Sequence[AnnotatedSense],
    cosine: Callable[[Floats, Floats], float],
) -> float:
    parameters, started = AspswParameters(), time.perf_counter()
    for query in queries:
        cosines = [float(cosine(query, vector)) for vector in vectors]
        nearest = sorted(range(len(cosines)), key=cosines.__getitem__, reverse=True)[: parameters.k]
        scores: Counter[str] = Counter()
        for rank, word in enumerate(nearest, 1):
            scores.update(dict.fromkeys(senses[word].sememes, cosines[word] * parameters.c**rank))
        scores.most_common()
    return (time.perf_counter() - started) / len(queries)
