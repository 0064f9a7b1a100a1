"""What `sfcw predict` draws for a person."""

import json
import re

import pytest


@pytest.mark.parametrize(("least", "status", "first"), [(0, "predicted", 2), (0.999, "abstained", 1)])
def test_senses_are_numbered_as_replaces_counts_them(sfcw, least, status, first):
    command = ("predict", "dog", "-d", "a tool for cutting wood", "--kb", "starter", "--min-confidence", least)
    result = json.loads(sfcw(*command, "--json").out)
    numbers = [int(number) for number in re.findall(r"^ ?(\d+)\. ", sfcw(*command).out, re.MULTILINE)]
    assert result["status"] == status
    assert numbers
    assert numbers == list(range(first, len(result["senses"]) + 1))
