"""`--scorer sfcw` on the WordNet synsets outside the training file, against the paper read plainly in Python."""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import CHECKOUT, batch_seconds, report, run, write_rows
from benchmarks.workload import Workload

BASELINE = CHECKOUT.parent / "shared" / "bench" / "baseline.py"


def measure(workload: Workload) -> None:
    if not BASELINE.is_file():
        print(f"skipped: the baseline is not at {BASELINE}")
        return
    kb = workload.training_file
    annotated = {line.partition("\t")[0] for line in kb.read_text("utf-8").splitlines()}
    synsets = [synset.id for synset in workload.predictor.thesauri.wordnet if synset.id not in annotated]
    rows = [{"id": synset, "synset": synset} for synset in synsets[: workload.size(len(synsets))]]
    ours = batch_seconds(rows, "--kb", kb, "--scorer", "sfcw", "--fallback", "none")
    with tempfile.TemporaryDirectory() as folder:
        source = write_rows(Path(folder, "in.jsonl"), rows)
        # -B, because its folder is not ours to write in.
        theirs = run(sys.executable, "-B", BASELINE, kb, source, Path(folder, "out.jsonl")).seconds
    report(("baseline.py", theirs), ("sfcw", ours))
