"""A warm `find` beside predictions of new definitions, and nearest words beside OpenHowNet's."""

import time
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from itertools import islice, product
from statistics import median
from typing import Any

from benchmarks.timing import forget_answers, report
from benchmarks.workload import Workload
from sfcw import Lookup, Predictor
from sfcw.lexicon import hownet_taxonomy
from sfcw.sememes import Node, parse_kdml

DESCRIPTIONS, WORDS = 200, 20
_FIRST_NUMBER = 10_000
"""OpenHowNet passes over senses with low numbers."""


def find_speed(workload: Workload) -> None:
    """Every description and every definition is new, and no tree has been remembered."""
    forget_answers()
    lookup, count = Lookup(Predictor(starter_fallback=False)), workload.size(DESCRIPTIONS)
    rows = list(islice(workload.new_words(0), 2 * count))
    lookup.predictor.prepare("en")
    predicting = _median_seconds(lambda row: lookup.predictor.predict(**row), rows[:count])
    finding = _median_seconds(lambda row: lookup.find(row["definition"]), rows[count:])
    report(("a warm find", finding), ("a prediction of a new definition", predicting))


def nearest_speed(workload: Workload) -> None:
    """Both search all of BabelSememe's English senses, for the same words."""
    if not find_spec("OpenHowNet"):
        print("skipped: it needs the extra `openhownet`")
        return
    forget_answers()
    lookup, peer = Lookup(workload.predictor), _open_hownet(workload)
    known = sorted(word for word in peer.en_map if word.isalpha())
    words = known[:: len(known) // (workload.size(WORDS) + 1)]
    lookup.predictor.prepare("en")
    theirs = _median_seconds(lambda word: peer.get_nearest_words(word, language="en", merge=True), words)
    for measure in ("meaning", "sememes"):
        ours = _median_seconds(lambda word, by=measure: lookup.neighbours(word, measure=by), words)
        report(("OpenHowNet's nearest words", theirs), (f"sfcw's by {measure}", ours))


def _open_hownet(workload: Workload) -> Any:
    """Its own class and search, with its tables filled from these senses, since its pickles hold other ones.

    It has one record for each sense, under the first word, though its own dictionary has one for every word.
    """
    import anytree
    from OpenHowNet import HowNetDict
    from OpenHowNet.Sense import Sense

    def converted(node: Node) -> Any:
        return anytree.Node(node.label, role=node.role, children=list(map(converted, node.children)))

    peer = HowNetDict.__new__(HowNetDict)
    peer.sense_dic, peer.sense_tree_dic, peer.en_map, peer.zh_map, labels = {}, {}, {}, {}, set()
    for number, sense in enumerate((each for each in workload.senses if each.words and each.kdml), _FIRST_NUMBER):
        key, word, tree = f"{number:012}", sense.words[0], parse_kdml(sense.kdml)
        record = {"No": key, "en_word": word, "en_grammar": "", "ch_word": "", "ch_grammar": "", "Def": sense.kdml}
        peer.sense_dic[key], peer.sense_tree_dic[key] = Sense(record), converted(tree.roots[0])
        peer.en_map.setdefault(word, []).append(peer.sense_dic[key])
        labels.update(path[-1] for path in tree.paths)
    distance = hownet_taxonomy().distance
    peer.sememe_sim_table = {
        (first, second): 0.0 if (steps := distance(first, second)) is None else 1 / (1 + steps)
        for first, second in product(labels, labels)
        if first <= second
    }
    return peer


def _median_seconds(call: Callable[[Any], object], items: Iterable[Any]) -> float:
    """The first call, which opens what is needed, is not counted."""
    seconds = []
    for item in items:
        started = time.perf_counter()
        call(item)
        seconds.append(time.perf_counter() - started)
    return median(seconds[1:] or seconds)
