"""How many wrong trees, planted in 5% of a lexicon, `sfcw lexicon check` lists in the lexicon's worst tenth.

The lexicon is the benchmark's test synsets, over its training rows, which are all that the check was fitted to.
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from benchmarks.timing import read_rows
from benchmarks.workload import Workload
from sfcw import Predictor, UserLexicon, parse_kdml
from sfcw.grouping import grouped
from sfcw.lookup.audit import Audit, Entry
from sfcw.thesauri.wordnet import WordNet
from sfcw.training.audit import Planter

PLANTED, READ = 0.05, 0.1
Plant = Callable[[Entry], Entry | None]


def measure(workload: Workload) -> None:
    predictor = Predictor(kb=workload.training_file, lang="en")
    wordnet, known = predictor.thesauri.wordnet, Audit(predictor).entries()
    entries = _held_out(workload, wordnet, known)
    planter = Planter(known, Random(1))
    by_parent = grouped((parent, entry) for entry in known for parent in _parents(wordnet, entry))

    def sibling(entry: Entry) -> Entry | None:
        return planter.from_among(entry, [each for up in _parents(wordnet, entry) for each in by_parent.get(up, ())])

    plants: dict[str, Plant] = {
        "any other entry's tree": planter.any_tree,
        "a tree of the same part of speech": planter.same_pos,
        "another root": planter.other_root,
        "another tree with the same root": planter.same_root,
        "a WordNet sibling's tree": sibling,
    }
    found = partial(_share_found, workload, entries)
    print(f"{len(entries):,} entries, each a word, a part of speech and a definition")
    for name, plant in plants.items():
        print(f"{name}: {found(plant):.1%}", flush=True)
    print(f"any other entry's tree, with no thesaurus: {found(planter.any_tree, backend='none'):.1%}")


def _held_out(workload: Workload, wordnet: WordNet, known: Sequence[Entry]) -> list[Entry]:
    """One for each definition, and none that the training rows have."""
    seen, entries = {entry.synset for entry in known}, {}
    for row in read_rows(workload.splits / "synset-test.jsonl"):
        synset, tree = wordnet.require(row["synset"]), parse_kdml(row["kdml"])
        if synset.id not in seen:
            entries[synset.gloss] = Entry(
                synset.words[0], "en", synset.pos, synset.gloss, str(tree), tree.sememes, synset.id
            )
    return Random(1).sample(list(entries.values()), workload.size(len(entries)))


def _parents(wordnet: WordNet, entry: Entry) -> Sequence[int]:
    return wordnet.linked([wordnet.number(entry.synset)], "hypernym", "similar")


def _share_found(workload: Workload, entries: Sequence[Entry], plant: Plant, **settings: str) -> float:
    wrong = list(filter(None, map(plant, entries)))[: round(PLANTED * len(entries))]
    planted = {entry.definition: entry for entry in wrong}
    changed = (planted.get(entry.definition, entry) for entry in entries)
    rows = [{"word": e.name, "pos": e.pos, "definition": e.definition, "kdml": e.kdml} for e in changed]
    (file := workload.folder / "planted-lexicon.jsonl").unlink(missing_ok=True)
    lexicon = UserLexicon(file, keep_unknown=True)
    with lexicon.changing() as draft:
        for row in rows:
            draft.add(lexicon.checked(row))
    audit = Audit(Predictor(kb=workload.training_file, lexicon=file, **settings))
    findings = audit.findings(audit.entries())
    print(f"({len(findings) / len(entries):.0%} listed) ", end="")
    return sum(finding.definition in planted for finding in findings[: round(READ * len(entries))]) / len(planted)
