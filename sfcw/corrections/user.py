"""A lexicon of one's own: senses that a person has written or accepted."""

import getpass
import logging
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, cast

from filelock import FileLock

from sfcw.corrections.answers import Answers
from sfcw.corrections.importing import Import, ImportReport
from sfcw.corrections.naming import Naming
from sfcw.errors import InputError
from sfcw.languages import HOWNET, parse_language, word_key
from sfcw.lexicon.changes import HINTS, Change, UserSense, append, changes_in, read_bytes, senses_after
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.correcting import Proposal
from sfcw.lexicon.draft import Draft
from sfcw.lexicon.lineage import rivalries, with_former_ids
from sfcw.lexicon.readers import sememes_of_row, sense_of_row
from sfcw.query import Query
from sfcw.settings.options import Options
from sfcw.storage.index import digest
from sfcw.thesauri import Thesauri
from sfcw.thesauri.foreign import Synset, id_of_synset

MAX_TEXT = 10_000

_LONGEST_LINE = 1 << 20
_log = logging.getLogger(__name__)


class UserLexicon:
    """The file that `--lexicon` names. A change is on the disk when its method returns, and several may write at once.

    `keep_unknown` lets in sememes and roles that HowNet lacks. `options`, or further keywords as for `Predictor`,
    say where a word's senses are looked up.
    """

    def __init__(
        self,
        file: str | os.PathLike[str],
        author: str | None = None,
        *,
        keep_unknown: bool = False,
        options: Options | None = None,
        **settings: Any,
    ) -> None:
        self.file = Path(file).expanduser().resolve()
        self.author = author or _login()
        self._keep_unknown = keep_unknown
        self._options = options.replace(**settings) if options else Options.load(**settings)

    def senses(self, word: str | None = None) -> list[UserSense]:
        """The senses as they stand, of one word or of all, the oldest first."""
        senses = senses_after(self.log()).values()
        return [sense for sense in senses if word is None or word_key(sense.word) == word_key(word)]

    def conflicts(self) -> list[list[UserSense]]:
        """The groups of senses that each took the place of the same one, as after a merge of two branches."""
        return rivalries(with_former_ids(self.log()))

    def log(self, word: str | None = None) -> list[Change]:
        """The changes to one word or to all, the oldest first, with those that have been undone."""
        changes = changes_in(read_bytes(self.file), self.file.name)
        if word is None:
            return list(changes)
        key = word_key(word)
        found = []
        ids: set[str | None] = set()
        for change in changes:
            # An undo has no sense of its own, and belongs to the word of the change that it undoes.
            if (word_key(change.sense.word) == key) if change.sense else (change.target in ids):
                found.append(change)
                ids.add(change.id)
        return found

    def add(
        self,
        word: str | Synset,
        kdml: str,
        definition: str | None = None,
        *,
        pos: str | None = None,
        lang: str | None = None,
        synset: str | None = None,
        replaces: str | int | None = None,
        predicted: str | None = None,
        confidence: float | None = None,
    ) -> Change:
        """`replaces` is a sense's number or id in the word's result, its id here, its synset or tree."""
        word = id_of_synset(word) or cast(str, word)
        row = {"word": word, "kdml": kdml, "definition": definition, "pos": pos, "lang": lang, "synset": synset}
        sense = self.checked(row)
        with self.changing() as draft:
            name = "" if replaces is None else str(replaces).strip()
            proposal = self.naming(draft).replacing(sense, name, word or sense.name) if name else Proposal(sense)
            return draft.add(*proposal, predicted=predicted, confidence=confidence)

    def import_table(self, table: str | os.PathLike[str], columns: Mapping[str, str] | None = None) -> ImportReport:
        """Adds the rows of a result that were edited or accepted, or all the rows of a table that is no result."""
        from sfcw.tables import read_table

        options = self._options
        rows = list(read_table(os.fspath(table), columns, encoding=options.encoding, sheet=options.sheet))
        with self.changing() as draft:
            self.file.touch()
            return Import(self, draft, _table_name(Path(table), self.file.parent), self._offline_answers()).take(rows)

    def remove(self, name: str) -> Change:
        """Removes a sense by its id, or by its word, exactly as spelt, if it is the word's only one."""
        with self.changing() as draft:
            alike = draft.of_word(name)
            spelt = [sense for sense in alike if name.strip() in (sense.word, sense.synset, sense.babelnet)]
            found = [draft.senses[name]] if name in draft.senses else spelt
            if alike and not found:
                raise InputError(f"{self.file.name} has no sense {name!r} (did you mean {alike[0].name}?)")
            if not found:
                raise InputError(f"{self.file.name} has no sense {name!r}; `sfcw lexicon list` shows those it has")
            if len(found) > 1:
                ids = ", ".join(sense.id for sense in found)
                raise InputError(f"{name!r} has {len(found)} senses; remove one by its id: {ids}")
            return draft.remove(found[0])

    def undo(self, change: str | None = None) -> Change:
        """Undoes a change by its id, or else the latest that stands. Undoing an undo makes its change again."""
        with self.changing() as draft:
            standing = draft.standing
            if change is None:
                change = next((each.id for each in reversed(standing) if each.action != "undo"), None)
            if not (change and any(each.id == change for each in standing)):
                fault = f"no change {change!r} to undo; `sfcw lexicon log` shows them" if change else "nothing to undo"
                raise InputError(f"{self.file.name} has {fault}")
            return draft.undo(change)

    def export(self, output: str | os.PathLike[str] | None = None, *, force: bool = False) -> None:
        """Writes the senses in the format that the file's ending names, or as JSON Lines on standard output."""
        from sfcw.lexicon.export import write_own

        file = None if output is None else Path(output).expanduser()
        if file and file.resolve() == self.file:
            raise InputError(f"{file} is the lexicon itself; choose another name")
        write_own(self.senses(), self.file.name, file, force=force)

    @contextmanager
    def changing(self) -> Iterator[Draft]:
        """The one way to write. The block's steps become one change if it ends without an error."""
        if self.file.is_dir() or not self.file.parent.is_dir():
            raise InputError(f"cannot write {self.file}: name a file in a folder that exists")
        with FileLock(self.file.with_name(f".{self.file.name}.lock")):
            if self.file.exists():
                # Raises unless the first line is a change, so that nothing is appended to a file of another kind.
                with self.file.open("rb") as stream:
                    next(changes_in(stream.readline(_LONGEST_LINE), self.file.name), None)
            yield (draft := Draft(self.log, self.author))
            if draft.lines:
                _let_git_merge(self.file)
                try:
                    append(self.file, draft.lines)
                except OSError as error:
                    error.filename = error.filename or str(self.file)
                    raise

    def checked(self, row: Mapping[str, Any]) -> UserSense:
        """The sense that a row describes, or an `InputError` that says what is wrong with it."""
        if any(isinstance(cell, str) and len(cell) > MAX_TEXT for cell in map(row.get, ("word", "definition"))):
            raise InputError(f"a word or a definition may have {MAX_TEXT:,} characters")
        kdml = self.tree_of(row)
        lang = row.get("lang") and parse_language(str(row["lang"]))
        is_foreign = lang and lang not in HOWNET and not (row.get("synset") or row.get("babelnet"))
        sense = sense_of_row({**row, "lang": "en"} if is_foreign else row, self.thesauri)
        facts = sense.pos, sense.definition, sense.synset, sense.babelnet
        asked = Query.from_row({"word": "-"} | {name: row.get(name) for name in HINTS})
        hints = {name: getattr(asked, name) or None for name in HINTS}
        return UserSense("".join(sense.words[:1]), kdml, str(lang) if is_foreign else sense.lang, *facts, **hints)

    def tree_of(self, row: Mapping[str, Any]) -> str:
        """A set is kept as a tree with a root for each sememe."""
        if not (row.get("kdml") or row.get("sememes")):
            raise InputError("the sense has no tree")
        tree = check_tree(str(row.get("kdml") or ";".join(f"{{{name}}}" for name in sememes_of_row(row))))
        if tree.unknown and not self._keep_unknown:
            raise InputError("; ".join(map(str, tree.problems(self._adviser.sememes_meant))))
        return tree.kdml

    def naming(self, draft: Draft) -> Naming:
        return Naming(draft, self._answers, self.thesauri)

    @cached_property
    def thesauri(self) -> Thesauri:
        return Thesauri(self._options)

    @cached_property
    def _answers(self) -> Answers:
        return Answers(self.file, self._options)

    @cached_property
    def _adviser(self) -> Answers:
        return self._offline_answers()

    def _offline_answers(self) -> Answers:
        """Data that is not on this machine is not fetched just to recognise a result, or to word a refusal."""
        return Answers(self.file, self._options.replace(offline=True, starter_fallback=False))


def _table_name(table: Path, folder: Path) -> str:
    """The table's path from the lexicon's folder. Other people may read the lexicon, so a path outside it is hashed."""
    table = table.expanduser().resolve()
    if table.is_relative_to(folder):
        return table.relative_to(folder).as_posix()
    return f"{digest(ascii(str(table.parent)))[:8]}/{table.name}"


def _let_git_merge(file: Path) -> None:
    """Two branches add lines at the same place, which git calls a conflict unless it is told to keep both."""
    if not any((folder / ".git").exists() for folder in file.parents):
        return
    attributes = file.with_name(".gitattributes")
    pattern = re.sub(r"[\[*?\\]", r"\\\g<0>", file.name).replace(" ", "[[:space:]]")
    rule = os.fsencode(f"/{pattern} merge=union")
    rules = read_bytes(attributes)
    if rule not in rules:
        with attributes.open("ab") as stream:
            stream.write((b"\n" if rules and not rules.endswith(b"\n") else b"") + rule + b"\n")
        _log.info("Added a line to %s, so that git merges %s without conflicts", attributes, file.name)


def _login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"
