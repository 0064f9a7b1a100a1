"""Changes a result's cells as a person would."""

import csv
import json


def read_rows(file):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(map(json.loads, stream) if file.suffix == ".jsonl" else csv.DictReader(stream))


def edit_rows(file, *changes, only=None):
    """One mapping of new cells for each of the first rows. `only` names the columns to keep."""
    rows = read_rows(file)
    for row, cells in zip(rows, changes, strict=False):
        row.update(cells)
    with file.open("w", encoding="utf-8", newline="") as stream:
        if file.suffix == ".jsonl":
            stream.writelines(json.dumps(row) + "\n" for row in rows)
        else:
            writer = csv.DictWriter(stream, only or {name: 0 for row in rows for name in row}, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows)
    return file
