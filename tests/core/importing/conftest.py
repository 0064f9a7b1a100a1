"""A lexicon of the user's own, and result tables to import into it."""

import pytest

from sfcw import UserLexicon
from sfcw.tables import writer_for


@pytest.fixture
def mine(dogs, tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl", **dogs)


@pytest.fixture
def options(dogs, mine):
    return dogs | {"lexicon": mine.file}


@pytest.fixture
def predictor(plain, options):
    return plain(**options)


@pytest.fixture
def batch(predictor, tmp_path):
    def run(*rows, ending="csv", name="out"):
        with (file := tmp_path / f"{name}.{ending}").open("wb") as stream:
            writer_for(file)(predictor.predict_many(rows), stream)
        return file

    return run


@pytest.fixture
def batch_csv(sfcw, write, options, tmp_path):
    def run(*lines, ending="csv"):
        out = tmp_path / f"out.{ending}"
        sfcw("batch", write("in.csv", *lines), "-o", out, *(f"--{name}={value}" for name, value in options.items()))
        return out

    return run
