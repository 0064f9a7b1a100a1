"""On a machine's first run, builds some of the indexes in a second process while the first builds the others.

Nothing passes between the two. Each index has a lock, so whoever comes first builds it, and a failure here only leaves
the work, and the message, to the first process.
"""

import atexit
import os
import sys
import threading
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from sfcw.languages import HOWNET, Lang
from sfcw.resources import Resource
from sfcw.resources.indexes import on_building
from sfcw.settings.options import Options
from sfcw.storage.folders import indexes_folder

if TYPE_CHECKING:
    import subprocess

Job = Literal["senses", "scorer"]

_started: dict[tuple[Path, Lang], "subprocess.Popen[bytes]"] = {}


def with_second_process(lang: Lang, options: Options, *wanted: Job) -> AbstractContextManager[None]:
    """Starts the second process if, within this block, an index of the language's main knowledge base is built.

    It starts only for the default sources, since those need no settings to be passed on.
    """
    jobs = [job for job in wanted if job != "scorer" or options.has_default_scoring]
    if not jobs or options.kb or options.thesaurus or options.backend == "none" or hasattr(sys, "frozen"):
        return nullcontext()
    start = cache(partial(_start, lang, *jobs, *(["--offline"] if options.offline else [])))

    def start_if_main(resource: Resource) -> None:
        if resource.source == HOWNET[lang].knowledge[0]:
            start()

    return on_building(start_if_main)


def _start(lang: Lang, *arguments: str) -> None:
    import subprocess

    if (earlier := _started.get((indexes_folder(), lang))) and earlier.returncode is None:
        return
    with suppress(OSError):
        # Not multiprocessing, which would run the user's script again unless it has a `__main__` guard.
        process = _started[indexes_folder(), lang] = subprocess.Popen(
            [sys.executable, "-P", "-m", "sfcw.bulk.indexing", lang, *arguments],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        threading.Thread(target=_reap, args=[process], daemon=True).start()
        atexit.register(process.terminate)


def _reap(process: "subprocess.Popen[bytes]") -> None:
    with process:  # closes the pipe afterwards
        process.wait()
