"""A service with the user's lexicon, in which `dog` is first an animal and then a tool."""

import pytest
from support.decisions import DOG, TOOL
from support.wordnet import IDS, write_wordnet

from sfcw import UserLexicon


@pytest.fixture
def mine(tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl")


@pytest.fixture
def client(serve, mine, tmp_path):
    (kb := tmp_path / "synsets.txt").write_text(f"{IDS['dog.n']}\t\t{DOG}\n{IDS['clamp.n']}\t\t{TOOL}\n", "utf-8")
    return serve({"lexicon": mine.file, "kb": kb, "thesaurus": write_wordnet(tmp_path / "tiny.zip")})
