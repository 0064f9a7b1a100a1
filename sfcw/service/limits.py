"""How much the service takes on. The limits on a row's text are those of `Query`."""

import msgspec


class Limits(msgspec.Struct, frozen=True, kw_only=True):
    body_bytes: int = 4 << 20
    batch_rows: int = 1_000
    upload_bytes: int = 10 << 20
    upload_rows: int = 10_000
    text_characters: int = 20_000
    export_bytes: int = 64 << 20
    queue_depth: int = 256
    """Requests in progress. Those that may wait for an LLM are counted apart, so they cannot crowd out the others."""
