"""Prints each speed ratio from one run, with both of its figures."""

import argparse
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.timing import environment
from benchmarks.workload import Workload

BENCHMARKS = {
    "first": "defaults:first_word",
    "word": "defaults:new_words",
    "common": "defaults:common_words",
    "export": "defaults:export",
    "batch": "defaults:batches",
    "definitions": "defaults:definitions",
    "sentences": "defaults:sentences",
    "tag": "tagging:speed",
    "interfaces": "interfaces:measure",
    "find": "search:find_speed",
    "nearest": "search:nearest_speed",
    "pairs": "meaning:pairs",
    "descriptions": "meaning:descriptions",
    "mixes": "meaning:mixes",
    "sfcw": "sfcw_scorer:measure",
    "spwe": "spwe_scorer:measure",
    "default": "default_scorer:measure",
    "start": "start_up:measure",
    "lexicon": "lexicon:measure",
    "scale": "scale:measure",
    "planted": "planted:measure",
    "llm": "llm:measure",
    "service": "service:measure",
    "tag-memory": "tagging:memory",
    "fit": "defaults:fitting",
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)} (default: all)")
    add("--scale", type=float, default=1, metavar="X", help="multiply sizes and repeats by this, such as 0.1")
    add("--seconds", type=float, default=600, help="how long the service is under load (default: 600)")
    add("--text", type=Path, metavar="FILE", help="English to tag (default: State of the Union addresses)")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        parser.error(f"no benchmark {unknown[0]!r}; use {', '.join(BENCHMARKS)}")
    if len(args.names) == 1:
        print(f"== {args.names[0]}", flush=True)
        resolve_name(f"benchmarks.{BENCHMARKS[args.names[0]]}")(Workload(args.scale, args.seconds, args.text))
        return 0
    # A fresh process each, because a child's peak memory starts from its parent's.
    options = [f"--{name}={value}" for name, value in vars(args).items() if name != "names" and value is not None]
    command = [sys.executable, "-m", "benchmarks", *options]
    if failed := [name for name in args.names or BENCHMARKS if subprocess.call([*command, name], env=environment())]:
        print(f"failed: {', '.join(failed)}", file=sys.stderr)
    return len(failed)


if __name__ == "__main__":
    sys.exit(main())
