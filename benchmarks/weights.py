"""Remakes all that the package has fitted or computed, or the parts that are named. Nothing is fitted to a test row."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.ranker import Teacher
from benchmarks.text_ranker import TextTeacher
from sfcw import Predictor
from sfcw.training import audit, ranker, tables
from sfcw.training.fusion import opposites

ROOT = Path(__file__).resolve().parents[1]
BENCH = ROOT.parent / "shared" / "bench"
OPTIONS = {
    "en": (),
    "zh": ("--examples", "155000", "--vectors", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
}


def main(names: list[str]) -> None:
    parts: dict[str, Callable[[Path], None]] = {
        "vectors": lambda _: tables.write_vectors(Predictor().thesauri),
        "note-vectors": lambda _: tables.write_note_vectors(),
        "languages": lambda _: tables.write_fingerprints(Predictor().thesauri),
        "en": lambda splits: _fit_fusion(splits, "en", ["dev-translated"]),
        "zh": lambda splits: _fit_fusion(splits, "zh", ["train-zh-defined", "dev-zh-defined"]),
        "opposites": _fit_opposites,
        "audit": lambda splits: audit.write_weights(Predictor(kb=splits / "en-train.tsv", lang="en")),
        "ranker": lambda splits: ranker.write_weights(lesson for *_, lesson in Teacher(splits).lessons()),
        "text-ranker": lambda splits: TextTeacher(splits).write_weights(),
    }
    if not parts.keys() >= {*names}:
        sys.exit(f"the parts are {', '.join(parts)}")
    if not BENCH.is_dir():
        sys.exit(f"the weights are fitted to the benchmark, which is not in {BENCH}")
    with tempfile.TemporaryDirectory() as folder:
        for script in ("prepare.py", "prepare_senses.py"):
            _python(BENCH / script, folder)
        for name in names or parts:
            parts[name](Path(folder))


def _write_chinese(splits: Path) -> set[str]:
    """Writes `zh-fit.txt`, and returns the words that it leaves out."""
    held_out = {row["word"] for split in ("dev", "test") for row in _rows(splits / f"zh-{split}-word.jsonl")}
    lines = (splits / "zh-rest.txt").read_text("utf-8").split("\n")
    sets = zip(lines[::2], lines[1::2], strict=False)
    (splits / "zh-fit.txt").write_text("".join(f"{w}\n{s}\n" for w, s in sets if w not in held_out), "utf-8")
    return held_out


def _fit_opposites(splits: Path) -> None:
    _write_chinese(splits)
    opposites.write_weights(Predictor(kb=[splits / "en-train.tsv", splits / "zh-fit.txt"]))


def _fit_fusion(splits: Path, lang: str, real_rows: list[str]) -> None:
    held_out = _write_chinese(splits)
    rows = [row for part in real_rows for row in _answered(splits, part) if row["word"] not in held_out]
    (splits / "rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    _python(
        *("-m", "sfcw", "fit", "--lang", lang, "--kb", splits / "en-train.tsv", "--kb", splits / "zh-fit.txt"),
        *("--fields", splits / "rows.jsonl", *OPTIONS[lang]),
        *("-o", ROOT / "sfcw" / "scorers" / "fusion" / "data" / f"{lang}.weights", "--force"),
    )


def _answered(splits: Path, name: str) -> list[dict[str, Any]]:
    rows, answers = _rows(splits / f"{name}.jsonl"), _rows(splits / f"{name}-gold.jsonl")
    return [row | answer for row, answer in zip(rows, answers, strict=True)]


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def _python(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
