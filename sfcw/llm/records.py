"""A prompt and its raw reply, as the cache stores it and as a line of a recording."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from sfcw.errors import InputError
from sfcw.llm.tasks.prompts import Prompt

FORMAT = 1


class Reply(NamedTuple):
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    truncated: bool = False
    """Whether the model was stopped by a limit on its length."""


class Identity(NamedTuple):
    """All that decides a reply, apart from the prompt. It holds no key."""

    provider: str
    address: str | None
    model: str | None
    settings: dict[str, Any]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.provider, self.model, self.address and f"at {self.address}"]))

    def key(self, prompt: str = "") -> str:
        return hashlib.sha256(msgspec.json.encode([*self, prompt], order="sorted")).hexdigest()

    def record(self, prompt: Prompt, reply: Reply | None) -> "Record":
        text, input_tokens, output_tokens, truncated = reply or (None, 0, 0, False)
        return Record(
            format=FORMAT,
            **self._asdict(),
            task=prompt.task,
            word=prompt.word,
            prompt=prompt.text,
            reply=text,
            truncated=truncated,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
        )


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    format: int
    provider: str
    address: str | None = None
    model: str | None = None
    settings: dict[str, Any] = {}
    task: str
    word: str = ""
    prompt: str
    reply: str | None
    """None for a prompt that a dry run wrote out, and nobody has answered yet."""
    truncated: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    origin: str | None = None
    """Where the reply came from, if not from a call to this provider."""

    @property
    def identity(self) -> Identity:
        return Identity(self.provider, self.address, self.model, self.settings)

    @property
    def key(self) -> str:
        return self.identity.key(self.prompt)

    def as_reply(self) -> Reply:
        return Reply(self.reply or "", self.input_tokens, self.output_tokens, self.truncated)

    def to_json(self) -> str:
        return msgspec.json.encode(self, order="deterministic").decode()


class _Versioned(msgspec.Struct):
    format: int


def parse_record(line: str, place: str) -> Record:
    try:
        if (found := msgspec.json.decode(line, type=_Versioned).format) != FORMAT:
            raise InputError(f"{place} has format {found}, and this sfcw reads format {FORMAT}; upgrade sfcw")
        return msgspec.json.decode(line, type=Record)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{place} is not a recorded reply ({error}); `sfcw cache export` writes recordings") from None


def read_recording(file: Path) -> Iterator[Record]:
    """The records that have a reply."""
    from sfcw.tables import open_text

    with open_text(file) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip() and (record := parse_record(line, f"{file.name}, line {number}")).reply is not None:
                yield record


def write_recording(file: Path, records: Iterable[Record]) -> int:
    """Sorted, so that two recordings diff well. Gives the number written."""
    ordered = sorted(records, key=lambda r: (r.provider, r.model or "", r.word, r.task, r.prompt, r.key))
    with file.open("w", encoding="utf-8", newline="\n") as lines:
        lines.writelines(f"{record.to_json()}\n" for record in ordered)
    return len(ordered)
