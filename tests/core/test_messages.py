"""What every command does alike on standard error, and in its exit status."""

import pytest


@pytest.mark.parametrize(
    "command", [("predict", "dog"), ("similarity", "dog", "cat"), ("lexicon", "add", "dog", "{tool|用具}")]
)
def test_an_unknown_part_of_speech_is_a_mistake_in_the_command(sfcw, tmp_path, command):
    options = ("--kb", "starter", "--lexicon", tmp_path / "mine.jsonl", "--pos")
    status, out, err = sfcw(*command, *options, "thing")
    assert (status, out, "unknown part of speech 'thing'" in err) == (2, "", True)
    assert sfcw(*command, *options, "Noun").status == 0


def test_a_warning_is_printed_once_in_each_run(sfcw, write, table):
    kb = table(("fish", "n", "{fish|鱼}"), ("鱼", "n", "{fish|鱼}"))
    dictionary = write("slang.csv", "word,definition", "stan,a fan", "yeet," + "long " * 1000)
    words = write("words.txt", "fish", "鱼")
    for _ in range(2):
        err = sfcw("batch", words, "--kb", kb, "--dictionary", dictionary, "--scorer", "sfcw").err
        assert err.count("rows were left out") == 1
