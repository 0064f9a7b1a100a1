"""Builds the Chinese indexes that an English row draws on, in a second process, while the first builds the English.

Nothing passes between the two. Each index has a lock, so whoever comes first builds it, and a failure here only leaves
the work, and the message, to the first process.
"""

import atexit
import os
import subprocess
import sys
import threading
from contextlib import suppress

from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.resources import catalogue
from sfcw.resources.progress import was_built
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri

_SLOW_TO_INDEX = 20_000


def start_chinese_side(options: Options, english: Lexicon) -> None:
    """Only for the default sources, which need no settings to be passed on."""
    is_default = not (options.kb or options.thesaurus or options.backend == "none" or hasattr(sys, "frozen"))
    if not is_default or len(english) < _SLOW_TO_INDEX or was_built(catalogue.CEDICT.name):
        return
    with suppress(OSError):
        # Not multiprocessing, which would run the user's script again unless it has a `__main__` guard.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *(["--offline"] if options.offline else [])],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        threading.Thread(target=process.wait, daemon=True).start()
        atexit.register(process.terminate)


if __name__ == "__main__":
    defaults = Options(offline="--offline" in sys.argv)
    thesauri = Thesauri(defaults)
    KnowledgeBases(defaults, thesauri).lexicon("zh", fall_back=False)
    _ = thesauri.bilingual
