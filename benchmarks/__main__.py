"""Prints each speed ratio from one run, with both of its figures."""

import argparse
import multiprocessing
import sys
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.workload import Workload

BENCHMARKS = {
    "first": "defaults:first_word",
    "word": "defaults:new_words",
    "batch": "defaults:batches",
    "tag": "tagging:speed",
    "interfaces": "interfaces:measure",
    "sfcw": "sfcw_scorer:measure",
    "spwe": "spwe_scorer:measure",
    "default": "default_scorer:measure",
    "start": "start_up:measure",
    "lexicon": "lexicon:measure",
    "scale": "scale:measure",
    "llm": "llm:measure",
    "service": "service:measure",
    "tag-memory": "tagging:memory",
    "fit": "defaults:fitting",
}


def _measure(name: str, workload: Workload) -> None:
    resolve_name(f"benchmarks.{BENCHMARKS[name]}")(workload)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)} (default: all)")
    add("--scale", type=float, default=1, metavar="X", help="multiply sizes and repeats by this, such as 0.1")
    add("--seconds", type=float, default=600, help="how long the service is under load (default: 600)")
    add("--text", type=Path, metavar="FILE", help="English to tag (default: made from WordNet's examples)")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        parser.error(f"no benchmark {unknown[0]!r}; use {', '.join(BENCHMARKS)}")
    workload, failed = Workload(args.scale, args.seconds, args.text), []
    for name in args.names or BENCHMARKS:
        print(f"== {name}", flush=True)
        # A fresh process each, because a child's peak memory starts from its parent's.
        process = multiprocessing.get_context("spawn").Process(target=_measure, args=(name, workload))
        process.start()
        process.join()
        failed += [name] if process.exitcode else []
    if failed:
        print(f"failed: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
