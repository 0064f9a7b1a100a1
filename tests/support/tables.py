"""Reads a file's content as `sfcw batch` does."""

from sfcw.tables import open_table


def read(content, notes=None, **columns):
    content = content if isinstance(content, bytes) else content.encode()
    with open_table(content, columns, note=([] if notes is None else notes).append) as table:
        rows = list(table.questions())
    assert not any(row.problem for row in rows)
    return [{name: value for name, value in row.values.items() if name != "typed"} for row in rows]


def only(rows, *names):
    return [tuple(row.get(name) for name in names) for row in rows]
