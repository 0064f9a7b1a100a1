"""A dry run's account of what it would have asked."""

import threading
from pathlib import Path

from sfcw.errors import NotAskedError, UsageError
from sfcw.llm.records import Record, Reply, require_nothing_lost, write_recording
from sfcw.llm.usage import Usage
from sfcw.settings.options import Options


class Plan:
    """Counts the prompts, and writes each once to --prompts-out. With the missing replies added, that replays."""

    def __init__(self, usage: Usage, options: Options) -> None:
        self._usage = usage
        self._file = Path(options.prompts_out).expanduser() if options.prompts_out else None
        if self._file and options.replay and self._file.resolve() == Path(options.replay).expanduser().resolve():
            raise UsageError("--prompts-out would overwrite the recording given to --replay; name another file")
        if self._file:
            require_nothing_lost(self._file, ())
        self._seen: set[str] = set()
        self._lock = threading.Lock()

    def note(self, record: Record) -> Reply | NotAskedError:
        if (key := record.key) not in self._seen:
            if self._file and self._seen:
                with self._file.open("ab") as lines:
                    lines.write(f"{record.to_json()}\n".encode())
            elif self._file:
                write_recording(self._file, [record])
            self._seen.add(key)
            if record.reply is None:
                self.count(record.prompt)
        return NotAskedError() if record.reply is None else record.as_reply()

    def count(self, prompt: str) -> None:
        """Counts a call without writing it out, as for a prompt whose wording depends on replies yet to come."""
        with self._lock:
            self._usage.planned_calls += 1
            self._usage.planned_tokens += _estimate_tokens(prompt)


def _estimate_tokens(text: str) -> int:
    """Each model has its own tokenizer, but most take four ASCII characters, or one Chinese, for a token."""
    in_ascii = len(text.encode("ascii", errors="ignore"))
    return in_ascii // 4 + len(text) - in_ascii
