"""A prompt and its raw reply, as the cache stores it and as a line of a recording."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from sfcw.errors import InputError, UsageError
from sfcw.storage.files import Versioned, writing

FORMAT = 1

_THINK_START = re.compile(r"<(?:think|thinking|thought)>", re.IGNORECASE)
_THINK_END = re.compile(r"</(?:think|thinking|thought)>", re.IGNORECASE)


class Prompt(NamedTuple):
    """The text is sent. The task, the word and the template label it in a recording."""

    task: str
    word: str
    text: str
    template: str | None = None
    """Its name, such as `review.v2`. None stands for the task's own first template, such as `synonyms.v1`."""
    schema: dict[str, Any] | None = None
    """The JSON Schema of the reply that the text asks for."""


class Reply(NamedTuple):
    text: str
    input_tokens: int = 0
    output_tokens: int = 0
    truncated: bool = False
    """Whether the model was stopped by a limit on its length."""

    @property
    def has_answer(self) -> bool:
        return bool(split_reasoning(self.text)[0].strip())

    def after(self, wasted: "Reply") -> "Reply":
        """This reply, with the tokens of an earlier try added, since those were paid for too."""
        own, other = self.storable(), wasted.storable()
        return own._replace(
            input_tokens=own.input_tokens + other.input_tokens, output_tokens=own.output_tokens + other.output_tokens
        )

    def storable(self) -> "Reply":
        """The reply with valid text and counts. A server may send half a surrogate pair, or anything for a count."""
        text = self.text.encode(errors="replace").decode()
        return Reply(text, _valid_count(self.input_tokens), _valid_count(self.output_tokens), bool(self.truncated))


def _valid_count(count: object) -> int:
    return count if type(count) is int and 0 <= count < 1 << 32 else 0


def split_reasoning(text: str) -> tuple[str, str]:
    """The answer, and any reasoning that was never closed. The opening tag may be missing too."""
    answer, *unclosed = _THINK_START.split(_THINK_END.split(text)[-1], maxsplit=1)
    return answer, "".join(unclosed)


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
            template=prompt.template,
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
    template: str | None = None
    prompt: str
    reply: str | None
    """None for a prompt that a dry run wrote out, and nobody has answered yet."""
    truncated: bool = False
    input_tokens: Any = 0
    output_tokens: Any = 0
    origin: str | None = None
    """Where the reply came from, if not from a call to this provider."""

    @property
    def identity(self) -> Identity:
        return Identity(self.provider, self.address, self.model, self.settings)

    @property
    def key(self) -> str:
        return self.identity.key(self.prompt)

    @property
    def wording(self) -> str:
        return self.template or f"{self.task}.v1"

    def as_reply(self) -> Reply:
        return Reply(self.reply or "", self.input_tokens, self.output_tokens, self.truncated).storable()

    def to_json(self) -> str:
        return msgspec.json.encode(self, order="deterministic").decode()


def parse_record(line: str, place: str) -> Record:
    try:
        if (found := msgspec.json.decode(line, type=Versioned).format) != FORMAT:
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


def require_nothing_lost(file: Path, kept: Iterable[Record]) -> None:
    """A recording may be written only over another, and only if it keeps all of that one's answers."""
    try:
        held = {(r.key, r.reply) for r in read_recording(file) if r.as_reply().has_answer} if file.is_file() else set()
    except InputError:
        raise UsageError(f"{file} exists, and is not a recording; choose another name") from None
    if lost := held - {(record.key, record.reply) for record in kept}:
        raise UsageError(f"{file} has {len(lost):,} replies that this export lacks; import it, or choose another name")


def write_recording(file: Path, records: Sequence[Record], *, force: bool = False) -> None:
    if not force:
        require_nothing_lost(file, records)
    with writing(file, force=True) as stream:
        stream.writelines(f"{record.to_json()}\n".encode() for record in records)
