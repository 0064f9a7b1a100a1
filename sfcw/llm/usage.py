"""What a run has spent."""

import msgspec


class Usage(msgspec.Struct):
    """Counts since the predictor was made. `str(usage)` is the line that ends a command."""

    calls: int = 0
    """Prompts sent to a provider. One that had to be tried again counts once."""
    failures: int = 0
    """Those of the calls that gave no reply."""
    cache_hits: int = 0
    """Prompts answered by the cache, by a recording, or by the same prompt's call in flight."""
    input_tokens: int = 0
    output_tokens: int = 0
    planned_calls: int = 0
    """The calls that a dry run would have made."""
    planned_tokens: int = 0
    """An estimate of their input tokens."""

    def __str__(self) -> str:
        hits = counted(self.cache_hits, "cache hit")
        if self.planned_calls:
            planned = f"{counted(self.planned_calls, 'call')} with about {self.planned_tokens:,} input tokens"
            return f"LLM dry run: would make up to {planned}; {hits}"
        calls = counted(self.calls, "call") + (f" ({self.failures:,} failed)" if self.failures else "")
        return f"LLM: {calls}, {hits}, {self.input_tokens:,} input and {self.output_tokens:,} output tokens"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
