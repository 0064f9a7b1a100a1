"""The default scorer on the test words with their definitions, against only embedding them.

Both embed alike: the same ONNX model, one text a call, on every core. Each definition ends in a full stop that
WordNet's lacks, so that its vector is not in the packaged table. With the default backend it still names its synset,
whose vector is.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import batch_seconds, report, run, write_rows
from benchmarks.workload import Workload

_ONLY_EMBED = """
import json, sys
from sfcw.vectors import DEFAULT_MODEL, open_vectors

rows = map(json.loads, open(sys.argv[1], encoding="utf-8"))
open_vectors(DEFAULT_MODEL, offline=False).encode([f"{row['word']}: {row['definition']}" for row in rows])
"""


def measure(workload: Workload) -> None:
    rows = [{**row, "definition": f"{row['definition']}."} for row in workload.test_rows("word")]
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        run(sys.executable, "-c", _ONLY_EMBED, write_rows(source, rows[:1]))
        embedding = run(sys.executable, "-c", _ONLY_EMBED, write_rows(source, rows)).seconds
    for name, options in (("--backend none", ["--backend", "none"]), ("default backend", [])):
        seconds = batch_seconds(rows, "--kb", workload.training_file, *options)
        report((f"default scorer, {name}", seconds), ("embedding alone", embedding))
