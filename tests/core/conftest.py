import pytest
from support.wordnet import IDS, write_wordnet

from sfcw import Predictor


@pytest.fixture
def write(tmp_path):
    """Writes lines to a file, and gives its path."""

    def write_lines(name, *lines, encoding="utf-8"):
        (tmp_path / name).write_bytes("".join(f"{line}\n" for line in lines).encode(encoding))
        return tmp_path / name

    return write_lines


@pytest.fixture
def table(write):
    """Writes a knowledge base from rows of word, part of speech and KDML."""
    return lambda *rows, name="kb.tsv": write(name, "word\tpos\tkdml", *map("\t".join, rows))


@pytest.fixture
def wordnet(tmp_path):
    return write_wordnet(tmp_path / "tiny.zip")


@pytest.fixture
def dogs(write, wordnet):
    """The settings under which `dog` is first an animal and then a tool."""
    lines = f"{IDS['dog.n']}\tbn:00000001n\t={{livestock|牲畜}}", f"{IDS['clamp.n']}\tbn:00000002n\t={{tool|用具}}"
    return {"kb": write("synsets.txt", *lines), "thesaurus": wordnet}


@pytest.fixture
def plain():
    """Makes a predictor that uses the paper's method and nothing else."""
    return lambda **settings: Predictor(**{"scorer": "sfcw", "fallback": "none"} | settings)
