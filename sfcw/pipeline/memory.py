"""What this machine has predicted before: the answers for bare words, and the opinions on listed senses.

Neither depends on anything but the word or the sense, the settings, the data and sfcw itself. No row's definition
or sentence is kept.
"""

import os
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.prediction import Prediction
from sfcw.query import Query
from sfcw.resources import Resources
from sfcw.scorers import Verdict
from sfcw.settings.groups import OPTIONS_WITHOUT_EFFECT, SHAPING_OPTIONS
from sfcw.settings.options import Options
from sfcw.storage.folders import indexes_folder
from sfcw.storage.index import digest

if TYPE_CHECKING:
    from sfcw.storage.memo import Memo

T = TypeVar("T")

SUFFIX = ".answers"
_FILES_KEPT = 8
_RECENT_OPINIONS = 1 << 13
_IMPORTED_AT = time.time_ns()


class Opinion(NamedTuple):
    """A verdict, with the name of the scorer that gave it."""

    scorer: str
    verdict: Verdict


_encode = msgspec.msgpack.Encoder().encode
_PREDICTIONS = msgspec.msgpack.Decoder(Prediction)
_OPINIONS: "msgspec.msgpack.Decoder[Opinion | None]" = msgspec.msgpack.Decoder(Opinion | None)


def key_of(*values: object) -> bytes:
    return blake2b(_encode(values), digest_size=16).digest()


class Memory:
    """For one lexicon. Nothing goes to disk if a plug-in or the user's own model is in use, since those may change."""

    def __init__(self, lexicon: Lexicon, knowledge: KnowledgeBases, resources: Resources, options: Options) -> None:
        self._lexicon, self._knowledge, self._resources, self._options = lexicon, knowledge, resources, options
        defaults = Options()
        is_built_in = options.scorer == defaults.scorer and options.fallback in (defaults.fallback, "none")
        self.uses_disk = is_built_in and options.vectors in (None, "none") and not options.ignore_known
        self._shape = [getattr(options, name) for name in SHAPING_OPTIONS]
        self._recent: OrderedDict[bytes, Opinion | None] = OrderedDict()

    def answers(self, rows: Sequence[Query]) -> list[Prediction | None]:
        keys = list(map(self._key_if_bare, rows))
        found = self._recall([*filter(None, keys)])
        answers = [_PREDICTIONS.decode(found[key]) if key in found else None for key in keys]
        for row, answer in zip(rows, answers, strict=True):
            if answer:
                answer.id, answer.extra, answer.typed = row.id, row.extra, row.typed
        return answers

    def keep_answers(self, rows: Sequence[Query], answers: Sequence[Prediction]) -> None:
        keyed = ((key, answer) for row, answer in zip(rows, answers, strict=True) if (key := self._key_if_bare(row)))
        self._keep({key: replace(answer, id=None, extra={}, typed={}) for key, answer in keyed})

    def opinions(self, keys: Collection[bytes]) -> dict[bytes, Opinion | None]:
        """Those that this process has met lately, or that are on disk."""
        recent = {key: self._recent[key] for key in keys if key in self._recent}
        stored = self._recall([key for key in keys if key not in recent])
        decoded = {key: _OPINIONS.decode(value) for key, value in stored.items()}
        self._keep_recent(decoded)
        return recent | decoded

    def keep_opinions(self, opinions: Mapping[bytes, Opinion | None]) -> None:
        self._keep(opinions)
        self._keep_recent(opinions)

    def remembered(self, name: str, shape: type[T], work_out: Callable[[], T]) -> T:
        """The stored result of `work_out`, which must depend on nothing but the settings and the data."""
        if found := self._recall([key := key_of(name)]):
            return msgspec.msgpack.decode(found[key], type=shape)
        self._keep({key: (value := work_out())})
        return value

    def _key_if_bare(self, row: Query) -> bytes | None:
        says_more = row.definition or row.context or row.synset or row.babelnet or row.sense
        has_words = not (row.synonyms is row.hypernyms is row.translations is None)
        return None if says_more or has_words else key_of(row.word, row.lang, row.pos, self._shape)

    def _keep_recent(self, opinions: Mapping[bytes, Opinion | None]) -> None:
        self._recent.update(opinions)
        while len(self._recent) > _RECENT_OPINIONS:
            self._recent.popitem(last=False)

    def _recall(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        return self._memo.recall(keys) if keys and self.uses_disk and self._memo else {}

    def _keep(self, values: Mapping[bytes, object]) -> None:
        # What was predicted without a download is worse than what the next run may predict.
        has_failed = self._resources.has_failed or self._knowledge.has_failed
        if values and self.uses_disk and not has_failed and self._memo:
            is_new = not self._memo.file.exists()
            self._memo.keep({key: _encode(value) for key, value in values.items()})
            if is_new:
                _delete_outdated(self._memo.file)

    @cached_property
    def _memo(self) -> "Memo | None":
        """None if a file has changed since the run began, because the run may have read either version."""
        from sfcw.storage.memo import Memo

        # Runs that differ only in shape share a file, and so the opinions in it.
        defaults = {name: getattr(Options(), name) for name in (*OPTIONS_WITHOUT_EFFECT, *SHAPING_OPTIONS)}
        options = replace(self._options.for_scoring(), **defaults)
        named = options.file_names(but=("lexicon",))  # It may change during a run, and has a version of its own.
        files = {str(f.resolve()): _changed_at(f) for name in named if (f := Path(name).expanduser()).exists()}
        if max(files.values(), default=0) > self._knowledge.opened_at or max(_installation()) > _IMPORTED_AT:
            return None
        settings = (self._lexicon.lang, options, sorted(files), options.lexicon and os.path.realpath(options.lexicon))
        state = (self._lexicon.names, self._lexicon.version, self._knowledge.version, files, _installation())
        return Memo(indexes_folder() / f"{digest(settings)}-{digest(state)}{SUFFIX}")


def _delete_outdated(newest: Path) -> None:
    """Deletes the files of the same settings and older data, and all but the latest few of other settings."""
    from sfcw.storage.memo import Memo

    with suppress(FileNotFoundError):  # Another process is doing the same.
        others = sorted(set(newest.parent.glob(f"*{SUFFIX}")) - {newest}, key=os.path.getmtime, reverse=True)
        for place, file in enumerate(others, 1):
            if place >= _FILES_KEPT or file.name.partition("-")[0] == newest.name.partition("-")[0]:
                Memo(file).delete()


@cache
def _installation() -> list[int]:
    """When each of sfcw's files, and the folder of libraries, last changed. A checkout changes within a version."""
    libraries = str(Path(msgspec.__file__).parents[1])
    return sorted(map(_changed_at, [libraries, *_files(str(Path(__file__).parents[1]))]))


def _files(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            yield entry.path
        elif entry.name != "__pycache__":
            yield from _files(entry.path)


def _changed_at(file: str | Path) -> int:
    """The time of writing is not enough, since a copy may keep its original's."""
    status = os.stat(file)  # noqa: PTH116 (making a Path of each file would take longer than this)
    return max(status.st_mtime_ns, status.st_ctime_ns)
