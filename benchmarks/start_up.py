"""A known word from a cold start against opening OpenHowNet, and `sfcw --help` against an empty Python."""

import pickle
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from benchmarks.timing import SFCW, median_seconds, report
from benchmarks.workload import Workload
from sfcw.lexicon.sense import AnnotatedSense

KNOWN_WORD = "doctor"
REPEATS, QUICK_REPEATS = 5, 21

# What OpenHowNet takes for a sememe. It fails on one that is missing from its list.
_SEMEME = re.compile(r'[{"]([^{"|]*\|[^}:"]*)')


def measure(workload: Workload) -> None:
    print(f"medians of {QUICK_REPEATS} runs for --help, and of {REPEATS} for a known word")
    empty = median_seconds(QUICK_REPEATS, sys.executable, "-c", "")
    report(("sfcw --help", median_seconds(QUICK_REPEATS, SFCW, "--help")), ("empty Python", empty))
    if not find_spec("OpenHowNet"):
        print("skipped a known word: it needs the extra `openhownet`")
        return
    senses = workload.senses
    script = f"import OpenHowNet; assert len(OpenHowNet.HowNetDict()) == {len(senses)}"
    with tempfile.TemporaryDirectory() as home:
        _write_dictionary(Path(home, ".openhownet", "resources"), senses)
        theirs = median_seconds(REPEATS, sys.executable, "-c", script, HOME=home)
    ours = median_seconds(REPEATS, SFCW, "predict", KNOWN_WORD)
    report((f"sfcw predict {KNOWN_WORD}", ours), (f"OpenHowNet with {len(senses):,} senses", theirs))


def _write_dictionary(folder: Path, senses: Sequence[AnnotatedSense]) -> None:
    """In OpenHowNet's format, but with no Chinese words and no taxonomy, which can only make it open sooner."""
    records = {}
    for number, sense in enumerate(senses, 1):
        words = {"en_word": "".join(sense.words[:1]), "en_grammar": "noun", "ch_word": "", "ch_grammar": ""}
        records[f"{number:06}"] = {"No": f"{number:06}", "Def": sense.kdml or "", **words}
    sememes = Counter(name.replace(" ", "_") for sense in senses for name in _SEMEME.findall(sense.kdml or ""))
    folder.mkdir(parents=True)
    (folder / "HowNet_dict_complete").write_bytes(pickle.dumps(records))
    (folder / "sememe_all").write_bytes(pickle.dumps(dict(sememes)))
    (folder / "sememe_triples_taxonomy.txt").touch()
