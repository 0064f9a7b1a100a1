"""A lexicon of one's own: senses that a person has written or accepted."""

import getpass
import logging
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from filelock import FileLock

from sfcw.errors import InputError
from sfcw.languages import HOWNET, word_key
from sfcw.lexicon.changes import FORMAT, Change, UserSense, changes_in, in_force, is_torn, read_bytes, senses_after
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.importing import ImportReport, plan_import
from sfcw.lexicon.readers import sense_of_row
from sfcw.prediction import KnownSense, Prediction
from sfcw.query import SENSE_ID
from sfcw.sememes import Tree
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri
from sfcw.thesauri.ids import looks_like_id, require_id

MAX_TEXT = 10_000

_LONGEST_LINE = 1 << 20
_log = logging.getLogger(__name__)


class UserLexicon:
    """The file that `--lexicon` names. A change is on the disk when its method returns, and several may write at once.

    `keep_unknown` lets in sememes and roles that HowNet lacks. `options` say where synsets are looked up.
    """

    def __init__(
        self,
        file: str | os.PathLike[str],
        author: str | None = None,
        *,
        keep_unknown: bool = False,
        options: Options | None = None,
    ) -> None:
        self.file, self.author = Path(file).expanduser().resolve(), author or _login()
        self._keep_unknown, self._options = keep_unknown, options

    def senses(self, word: str | None = None) -> list[UserSense]:
        """The senses as they stand, of one word or of all, the oldest first."""
        senses = senses_after(self.log()).values()
        return [sense for sense in senses if word is None or word_key(sense.word) == word_key(word)]

    def log(self, word: str | None = None) -> list[Change]:
        """The changes to one word or to all, the oldest first, with those that have been undone."""
        changes = changes_in(read_bytes(self.file), self.file.name)
        if word is None:
            return list(changes)
        key, found, ids = word_key(word), [], set[str | None]()
        for change in changes:
            if word_key(change.sense.word) == key if change.sense else change.target in ids:
                found.append(change)
                ids.add(change.id)
        return found

    def add(
        self,
        word: str,
        kdml: str,
        definition: str | None = None,
        *,
        pos: str | None = None,
        lang: str | None = None,
        synset: str | None = None,
        replaces: str | None = None,
        predicted: str | None = None,
        confidence: float | None = None,
    ) -> Change:
        """Adds a sense. `replaces` is the id of one of this file's, or the synset or the tree of a knowledge base's."""
        row = {"word": word, "kdml": kdml, "definition": definition, "pos": pos, "lang": lang, "synset": synset}
        sense = self.checked(row)
        with self._writing() as stream:
            own = senses_after(self.log()) if replaces and replaces.isalnum() else {}
            return self._append(stream, [self.addition(sense, replaces, own, predicted, confidence)])[0]

    def import_table(self, table: str | os.PathLike[str], columns: Mapping[str, str] | None = None) -> ImportReport:
        """Adds the rows of a result that were edited or accepted, or all the rows of a table that is no result."""
        from sfcw.tables import read_table

        options = self._options or Options()
        rows = list(read_table(os.fspath(table), columns, encoding=options.encoding, sheet=options.sheet))
        with self._writing() as stream:
            report = plan_import(rows, self)
            return msgspec.structs.replace(report, added=self._append(stream, report.added))

    def remove(self, name: str) -> Change:
        """Removes a sense by its id, or by its word if it is the word's only one."""
        with self._writing() as stream:
            senses = senses_after(self.log())
            key = word_key(name)
            found = [name] if name in senses else [i for i, sense in senses.items() if word_key(sense.word) == key]
            if not found:
                raise InputError(f"{self.file.name} has no sense {name!r}; `sfcw lexicon list` shows those it has")
            if len(found) > 1:
                raise InputError(f"{name!r} has {len(found)} senses; remove one by its id: {', '.join(found)}")
            return self._append(stream, [_draft("remove", sense=senses[found[0]], target=found[0])])[0]

    def undo(self, change: str | None = None) -> Change:
        """Undoes a change by its id, or else the latest that stands. Undoing an undo makes its change again."""
        with self._writing() as stream:
            standing = in_force(self.log())
            if change is None:
                change = next((each.id for each in reversed(standing) if each.action != "undo"), None)
            if not any(each.id == change for each in standing):
                fault = f"no change {change!r} to undo; `sfcw lexicon log` shows them" if change else "nothing to undo"
                raise InputError(f"{self.file.name} has {fault}")
            return self._append(stream, [_draft("undo", target=change)])[0]

    def export(self, output: str | os.PathLike[str] | None = None, *, force: bool = False) -> None:
        """Writes the senses in the format that the file's ending names, or as JSON Lines on standard output."""
        from sfcw.lexicon.export import write_export
        from sfcw.lexicon.snapshot import Snapshot

        file, snapshot = None if output is None else Path(output).expanduser(), Snapshot(self.file)
        if file and file.resolve() == self.file:
            raise InputError(f"{file} is the lexicon itself; choose another name")
        write_export((snapshot.over([], [], lang) for lang in HOWNET), file, force=force)

    def checked(self, row: Mapping[str, Any]) -> UserSense:
        """The sense that a row describes, or an `InputError` that says what is wrong with it."""
        if any(isinstance(cell, str) and len(cell) > MAX_TEXT for cell in map(row.get, ("word", "definition"))):
            raise InputError(f"a word or a definition may have {MAX_TEXT:,} characters")
        if not (row.get("kdml") or row.get("sememes")):
            raise InputError("the sense has no tree")
        sense = sense_of_row(row, self.thesauri)
        # A set is kept as a tree with a root for each sememe.
        tree = check_tree(sense.kdml or ";".join(f"{{{sememe}}}" for sememe in sense.sememes))
        if tree.unknown and not self._keep_unknown:
            raise InputError("; ".join(map(str, tree.problems)))
        word = "".join(sense.words[:1])
        return UserSense(word, tree.kdml, sense.lang, sense.pos, sense.definition, sense.synset, sense.babelnet)

    def addition(
        self,
        sense: UserSense,
        replaces: str | None,
        own: Mapping[str, UserSense],
        predicted: str | None,
        confidence: float | None,
    ) -> Change:
        """The change that would add a sense, not yet written. `own` has the file's senses, if one is replaced."""
        target = replaces if replaces in own else None
        # The correction of a correction replaces the same sense of the knowledge base.
        name = own[target].replaces if target else replaces and self.name_of_sense(replaces)
        sense = msgspec.structs.replace(sense, replaces=name or None)
        return _draft("add", sense=sense, predicted=predicted, confidence=confidence, target=target)

    @cached_property
    def thesauri(self) -> Thesauri:
        return Thesauri(self._options or Options.load())

    def name_of_sense(self, text: str) -> str:
        if "{" in text:
            return check_tree(text).kdml
        if SENSE_ID.fullmatch(text):
            return text
        if not looks_like_id(text):
            raise InputError(f"cannot replace {text!r}: give a synset, a tree or the id of a sense in {self.file.name}")
        found = require_id(text)
        return found if found.startswith(("wn:", "bn:")) else self.thesauri.wordnet.require(found).id or found

    @contextmanager
    def _writing(self) -> Iterator[BinaryIO]:
        if self.file.is_dir() or not self.file.parent.is_dir():
            raise InputError(f"cannot write {self.file}: name a file in a folder that exists")
        with FileLock(self.file.with_name(f".{self.file.name}.lock")), self.file.open("a+b") as stream:
            stream.seek(0)
            # Nothing is appended to a file of another kind.
            next(changes_in(stream.readline(_LONGEST_LINE), self.file.name), None)
            yield stream

    def _append(self, stream: BinaryIO, drafts: Sequence[Change]) -> list[Change]:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        stamp = {"id": secrets.token_hex(4), "time": now, "by": self.author}
        changes = [msgspec.structs.replace(draft, **stamp) for draft in drafts]
        try:
            lines = msgspec.json.Encoder().encode_lines(changes)
        except UnicodeEncodeError:
            raise InputError("the text is not valid Unicode") from None
        if lines:
            _end_last_line(stream)
            stream.write(lines)
            stream.flush()
            os.fsync(stream.fileno())
            _let_git_merge(self.file)
        return changes


def replaced_name(sense: KnownSense | Prediction) -> str:
    """How a lexicon names a sense to be replaced. A predicted tree may change, so it names nothing."""
    by_id = sense.sense if sense.origin == "predicted" else None
    return sense.synset or by_id or sense.kdml or str(Tree.flat(sense.sememes))


def _draft(action: Any, **details: Any) -> Change:
    return Change(FORMAT, "", "", "", action, **details)


def _end_last_line(stream: BinaryIO) -> None:
    """Drops what a killed writer left of a line, and ends one that an editor saved without its line break."""
    size = stream.seek(0, os.SEEK_END)
    stream.seek(max(size - 1, 0))
    if stream.read() not in (b"", b"\n"):
        stream.seek(0)
        last = stream.read().rpartition(b"\n")[2]
        if is_torn(last):
            stream.truncate(size - len(last))
        else:
            stream.write(b"\n")


def _let_git_merge(file: Path) -> None:
    """Two branches add lines at the same place, which git calls a conflict unless it is told to keep both."""
    if not any((folder / ".git").exists() for folder in file.parents):
        return
    attributes = file.with_name(".gitattributes")
    rule, rules = f"/{file.name.replace(' ', '[[:space:]]')} merge=union".encode(), read_bytes(attributes)
    if rule not in rules:
        with attributes.open("ab") as stream:
            stream.write((b"\n" if rules and not rules.endswith(b"\n") else b"") + rule + b"\n")
        _log.info("Added a line to %s, so that git merges %s without conflicts", attributes, file.name)


def _login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"
