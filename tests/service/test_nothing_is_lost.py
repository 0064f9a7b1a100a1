"""Any mix of work on a lexicon, against a plain model: a sense goes only when it is named, and never comes back."""

import shutil
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from support.sheets import edit_rows

from sfcw import Predictor, UserLexicon
from sfcw.errors import ConflictError
from sfcw.lexicon.changes import in_force
from sfcw.prediction import Prediction
from sfcw.service.corrections import Corrections
from sfcw.service.decisions import Ruling
from sfcw.service.lists import NewList
from sfcw.tables import writer_for

TABLE = [("dog", "The dog barks."), ("dog", "Dog the hatch."), ("apple", None), ("apple", None), ("qzxv", None)]
LIST = [("dog", "A dog ate it."), ("dog", "Lucky dog."), ("apple", None)]
WORDS = st.sampled_from(["dog", "apple", "qzxv", "鲩"])
PICK = st.integers(0, 99)


class Work(RuleBasedStateMachine):
    """Every tree is typed once, so a tree stands for its sense."""

    def __init__(self, folder, predictor):
        super().__init__()
        self.folder, self.numbers = Path(tempfile.mkdtemp(dir=folder)), count()
        self.mine = UserLexicon(self.folder / "mine.jsonl", kb="starter")
        self.tables = [self.folder / "table.csv", self.folder / "other" / "table.csv"]
        self.tables[1].parent.mkdir()
        self.mine.file.touch()
        table, listed = (predictor.predict_many({"word": w, "context": c} for w, c in rows) for rows in (TABLE, LIST))
        with self.tables[0].open("wb") as stream:
            writer_for(self.tables[0])(table, stream)
        shutil.copy(*self.tables)
        # Two services, as on two machines that share the folder.
        self.clients = [Corrections(UserLexicon(self.mine.file)) for _ in range(2)]
        self.clients[0].lists.add(NewList(name="list", lines=[result.to_json() for result in listed]))
        self.views = [{}, {}]

        self.facts, self.live, self.history = {}, set(), []
        self.typed, self.imported, self.table_of = [{}, {}], set(), {}
        self.rows_trees, self.heirs, self.former = {}, {}, {}

    def tree(self, word, context=None):
        kdml = f'{{tool|用具:belong="N{next(self.numbers)}"}}'
        self.facts[kdml] = word, context
        return kdml

    def changed(self, added, removed=(), imported=()):
        self.history.append((set(added), set(removed), set(imported), dict(self.heirs)))
        self.live = (self.live - set(removed)) | set(added)

    def pick(self, number):
        senses = self.mine.senses()
        return senses[number % len(senses)]

    def tree_of_row(self, row):
        """What the row last kept, or what has replaced that since."""
        kdml = self.rows_trees.get(row, [""])[-1]
        while kdml and kdml not in self.live:
            kdml = self.heirs.get(kdml)
        return kdml or None

    @rule(word=WORDS)
    def add(self, word):
        self.mine.add(word, kdml := self.tree(word))
        self.changed([kdml])

    @precondition(lambda self: self.live)
    @rule(number=PICK)
    def replace(self, number):
        old = self.pick(number)
        self.mine.add(old.word, kdml := self.tree(*self.facts[old.kdml]), replaces=old.id)
        self.changed([kdml], [old.kdml])
        self.heirs[old.kdml], self.former[kdml] = kdml, old.kdml
        with pytest.raises(ConflictError):
            self.mine.add(old.word, "{fish}", replaces=old.id)

    @precondition(lambda self: self.live)
    @rule(number=PICK)
    def remove(self, number):
        old = self.pick(number)
        self.mine.remove(old.id)
        self.changed([], [old.kdml])

    @rule(table=st.integers(0, 1), rows=st.sets(st.integers(0, len(TABLE) - 1), max_size=3))
    def correct_and_import(self, table, rows):
        typed = self.typed[table]
        typed |= {row: self.tree(*TABLE[row]) for row in rows}
        self.table_of |= dict.fromkeys(typed.values(), table)
        cells = [{"kdml": typed[row]} if row in typed else {} for row in range(len(TABLE))]
        report = self.mine.import_table(edit_rows(self.tables[table], *cells))
        new = set(typed.values()) - self.imported
        # What the table once said of a row, and no longer says of any row like it, gives way to what it says now.
        outdated = {kdml for kdml in self.live & self.imported if self.table_of[kdml] == table} - set(typed.values())
        gone = self.live - {sense.kdml for sense in self.mine.senses()}
        assert (report.problems, gone <= outdated) == ([], True)
        places, due = (Counter(self.facts[kdml] for kdml in trees) for trees in (outdated, new))
        assert Counter(self.facts[kdml] for kdml in gone) == places & due
        if new:
            self.changed(new, gone, new)
            self.imported |= new

    @precondition(lambda self: self.history)
    @rule(change=st.none())
    def undo(self, change):
        self.mine.undo(change)
        added, removed, imported, self.heirs = self.history.pop()
        self.live = (self.live - added) | removed
        self.imported -= imported
        for trees in self.rows_trees.values():
            if len(trees) > 1 and trees[-1] in added:
                trees.pop()

    @precondition(lambda self: self.history)
    @rule(number=PICK)
    def undo_by_id(self, number):
        """The latest change is undone, and one whose sense a later one took is refused."""
        place = number % len(self.history)
        added = self.history[place][0]
        changes = [change for change in in_force(self.mine.log()) if change.action != "undo"]
        change = list(dict.fromkeys(change.id for change in changes))[place]
        if any(added & removed for _, removed, *_ in self.history[place + 1 :]):
            with pytest.raises(ConflictError):
                self.mine.undo(change)
        elif place == len(self.history) - 1:
            self.undo(change)

    @precondition(lambda self: self.live)
    @rule(number=PICK)
    def accept_unchanged(self, number):
        """Whatever sentence the row has, the user's sense stays as it is."""
        own, out = self.pick(number), self.folder / "accepted.csv"
        facts = {"word": own.word, "lang": own.lang, "kdml": own.kdml, "sense": f"{own.lang}:{own.word}:{own.id}"}
        row = Prediction(**facts, context=f"Another {own.word}.", status="known", origin="checked")
        with out.open("wb") as stream:
            writer_for(out)([row], stream)
        report = self.mine.import_table(edit_rows(out, {"accept": "x"}))
        assert (report.added, report.problems) == ([], [])

    @precondition(lambda self: self.live)
    @rule(ending=st.sampled_from(["csv", "jsonl"]))
    def export(self, ending):
        self.mine.export(out := self.folder / f"export.{ending}", force=True)
        (copy := UserLexicon(self.folder / f"copy-{next(self.numbers)}.jsonl")).import_table(out)
        assert (copy.senses(), self.mine.import_table(out).added) == (self.mine.senses(), [])

    @rule(word=WORDS, mark=st.sampled_from([b"", b"\xef\xbb\xbf"]), is_first=st.booleans(), number=PICK)
    def merge(self, word, mark, is_first, number):
        """Their editor changed every line, so git's union has both files whole."""
        theirs = UserLexicon(self.folder / "theirs.jsonl")
        theirs.file.write_bytes(mark + b"".join(line + b"\r\n" for line in self.mine.file.read_bytes().splitlines()))
        theirs.add(word, kdml := self.tree(word))
        has_senses = bool(self.live)
        if is_first:
            self.changed([kdml])
        if has_senses:
            self.remove(number)
        if not is_first:
            self.changed([kdml])
        files = [self.mine.file.read_bytes(), theirs.file.read_bytes()][:: -1 if is_first else 1]
        self.mine.file.write_bytes(b"".join(dict.fromkeys(b"".join(files).splitlines(keepends=True))))

    @rule(client=st.integers(0, 1))
    def reload(self, client):
        decisions = self.clients[client].decisions.open_list(1).decisions
        self.views[client] = {row: (decision.state, self.tree_of_row(row)) for row, decision in decisions.items()}

    @rule(client=st.integers(0, 1), row=st.integers(1, len(LIST)), action=st.sampled_from(["accept", "skip", "undo"]))
    def decide(self, client, row, action):
        (seen, seen_tree), old = self.views[client].get(row, ("", None)), self.tree_of_row(row)
        kdml = self.tree(*LIST[row - 1]) if action == "accept" else ""
        try:
            decision = self.clients[client].decisions.rule(1, row, Ruling(action=action, kdml=kdml, seen=seen))
        except ConflictError:
            now = self.clients[client].decisions.open_list(1).decisions.get(row)
            assert seen != (now.state if now else "") or (action == "skip" and old)
            return
        assert seen_tree == old
        assert not (action == "skip" and old)
        if action == "undo":
            kdml = self.former.get(old) or ""
        elif kdml:
            self.former[kdml] = old
        if kdml or old:
            self.changed({kdml} - {""}, {old} - {None})
        self.heirs.pop(kdml, None)
        if kdml or not (old and action == "undo"):
            self.rows_trees[row] = [*self.rows_trees.get(row, []), kdml] if kdml else [""]
        self.views[client][row] = decision.state if decision else "", kdml or None

    @invariant()
    def the_lexicon_is_the_model(self):
        found = [(sense.kdml, sense.word, sense.context) for sense in self.mine.senses()]
        assert Counter(found) == Counter((kdml, *self.facts[kdml]) for kdml in self.live)

    @invariant()
    def each_row_shows_its_sense(self):
        decisions = self.clients[0].decisions
        shown = [result.kdml if result.origin == "checked" else None for result in decisions.results(1)]
        assert shown == [self.tree_of_row(row) for row in range(1, len(LIST) + 1)]


def test_nothing_is_lost(tmp_path):
    predictor = Predictor(kb="starter", scorer="sfcw", fallback="none")
    steps = settings(phases=[Phase.generate], max_examples=40, stateful_step_count=30)
    run_state_machine_as_test(lambda: Work(tmp_path, predictor), settings=steps)
