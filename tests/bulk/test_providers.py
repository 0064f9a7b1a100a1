"""Long runs that ask an LLM, which is a loopback server here."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(("output", "workers"), [("out.jsonl", 1), ("out.csv", 2)])
def test_rows_that_failed_at_the_provider_are_tried_again(sfcw, provider, output, workers):
    command = ["batch", "new-words", *provider.options, "--workers", workers]
    provider.failing = ["qz003x", "qz090x"]
    status, _, err = sfcw(*command, "-o", output)
    assert status == 1
    assert "98 predicted, 0 abstained, 2 error" in err
    assert "failed on 2 of them" in err
    provider.failing, provider.prompts = [], []
    assert sfcw(*command, "-o", output).status == 0
    assert provider.prompts
    assert all("qz003x" in prompt or "qz090x" in prompt for prompt in provider.prompts)
    assert not Path(f"{output}.unfinished").exists()
    sfcw("batch", "new-words", *provider.options, "-o", f"unbroken-{output}")
    assert Path(output).read_bytes() == Path(f"unbroken-{output}").read_bytes()


def test_each_run_with_a_call_limit_makes_that_many_new_calls(sfcw, provider):
    Path("new-words").write_text("".join(f"qz{number:03}x\n" for number in range(300)))
    command = ["batch", "new-words", *provider.options, "-o", "out.jsonl", "--workers", 2, "--max-calls", 30]
    for calls in (30, 60):
        status, _, err = sfcw(*command)
        assert (status, "stopped at --max-calls 30" in err) == (1, True)
        assert len(provider.prompts) == len(set(provider.prompts)) == calls


def test_workers_give_the_same_answers_as_predict(sfcw, provider):
    options = [*provider.options, "--review", "--explain"]
    lines = sfcw("batch", "new-words", *options, "--workers", 2).out.splitlines(keepends=True)
    assert '"reviewed":true' in lines[70]
    assert lines[70] == sfcw("predict", "qz070x", "--json", *options).out


@pytest.mark.parametrize("more", [[], ["--review"]])
def test_dry_run_counts_and_writes_nothing(sfcw, provider, more):
    status, out, err = sfcw("batch", "new-words", "-o", "out.csv", "--dry-run", *provider.options, *more)
    assert (status, out, provider.prompts) == (0, "", [])
    assert "would make" in err
    assert list(Path().iterdir()) == [Path("new-words")]
