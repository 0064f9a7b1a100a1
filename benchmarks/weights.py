"""Remakes the packaged weights from the training and dev rows. No test row is read, except to leave it out."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BENCH = ROOT.parent / "shared" / "bench"
OPTIONS = {
    "en": (),
    "zh": ("--examples", "155000", "--vectors", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
}


def main(languages: list[str]) -> None:
    if not BENCH.is_dir():
        sys.exit(f"the weights are fitted to the benchmark, which is not in {BENCH}")
    with tempfile.TemporaryDirectory() as name:
        splits = Path(name)
        for script in ("prepare.py", "prepare_senses.py"):
            _python(BENCH / script, splits)
        held_out = {row["word"] for split in ("dev", "test") for row in _rows(splits / f"zh-{split}-word.jsonl")}
        lines = (splits / "zh-rest.txt").read_text("utf-8").split("\n")
        sets = zip(lines[::2], lines[1::2], strict=False)
        (splits / "zh-fit.txt").write_text("".join(f"{w}\n{s}\n" for w, s in sets if w not in held_out), "utf-8")
        real_rows = {"en": ["dev-translated"], "zh": ["train-zh-defined", "dev-zh-defined"]}
        for lang in languages or real_rows:
            rows = [row for part in real_rows[lang] for row in _answered(splits, part) if row["word"] not in held_out]
            (splits / "rows.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
            _python(
                *("-m", "sfcw", "fit", "--lang", lang, "--kb", splits / "en-train.tsv", "--kb", splits / "zh-fit.txt"),
                *("--fields", splits / "rows.jsonl", *OPTIONS[lang]),
                *("-o", ROOT / "sfcw" / "scorers" / "fusion" / "data" / f"{lang}.weights", "--force"),
            )
        if not languages:
            _python("-m", "sfcw.senses.fitting", splits / "dev-context-en.jsonl", splits / "dev-context-en-gold.jsonl")


def _answered(splits: Path, name: str) -> list[dict[str, Any]]:
    rows, answers = _rows(splits / f"{name}.jsonl"), _rows(splits / f"{name}-gold.jsonl")
    return [row | answer for row, answer in zip(rows, answers, strict=True)]


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def _python(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True)


if __name__ == "__main__":
    main(sys.argv[1:])
