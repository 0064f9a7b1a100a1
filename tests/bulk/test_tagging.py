"""Tagging gives the same bytes whoever does the work."""

from pathlib import Path


def test_workers_give_the_same_bytes(sfcw, treebank, quick):
    alone, shared = (sfcw("tag", treebank, *quick, "--workers", count) for count in (1, 2))
    assert (alone.status, alone.out.count("\n")) == (0, 1200)
    assert shared.out == alone.out


def test_a_file_from_workers_is_the_same(sfcw, treebank, quick):
    for count in (1, 2):
        assert sfcw("tag", treebank, *quick, "--workers", count, "-o", f"{count}.conllu").status == 0
    assert Path("1.conllu").read_bytes() == Path("2.conllu").read_bytes()
