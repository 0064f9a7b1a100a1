"""What is asked about a word, and the semantic fields that answer it."""

from sfcw.fields.field import Case, Field, FieldKind, Member
from sfcw.fields.source import Backend, FieldSource
from sfcw.query import Query

__all__ = ["Backend", "Case", "Field", "FieldKind", "FieldSource", "Member", "Query"]
