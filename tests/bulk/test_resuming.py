import os
import re
import resource
import signal
from pathlib import Path

import psutil
import pytest

from sfcw.bulk.journal import Journal
from sfcw.prediction import Prediction

ROWS = 20_000


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_goes_on_to_the_same_bytes(sfcw, command, output):
    assert not Path(output).exists()
    status, _, err = sfcw(*command, "-o", output)
    assert status == 0
    assert int(re.search(r"Going on after row ([\d,]+)", err)[1].replace(",", "")) > 0
    sfcw(*command, "-o", f"unbroken-{output}")
    assert Path(output).read_bytes() == Path(f"unbroken-{output}").read_bytes()
    assert not Path(f"{output}.unfinished").exists()


@pytest.fixture
def fill_disk(launch):
    """Runs a command for which no file can grow past a size, so that a line is cut in the middle."""

    def run(*command, room=100_000):
        process = launch("sfcw", *command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        _, err = process.communicate()
        assert process.returncode == 1
        assert "make room, and the same command will go on" in err
        assert "Traceback" not in err

    return run


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c(sfcw, launch, quick, compounds, wait_for_results, workers):
    command = ["batch", compounds(ROWS), *quick]
    process = launch("sfcw", *command, "-o", "out.jsonl", "--workers", workers)
    wait_for_results(process, "out.jsonl")
    os.killpg(process.pid, signal.SIGINT)
    _, err = process.communicate()
    assert process.returncode == 130
    assert "Traceback" not in err
    assert_goes_on_to_the_same_bytes(sfcw, command, "out.jsonl")


def test_ctrl_c_while_workers_start(launch, quick, compounds, wait_until):
    process = launch("sfcw", "batch", compounds(ROWS), *quick, "-o", "out.jsonl", "--workers", 2)

    def importing():
        workers = (child for child in process.children() if "spawn_main" in " ".join(child.cmdline()))
        return sum(worker.cpu_times().user > 0.05 for worker in workers) == 2

    wait_until(importing)
    os.killpg(process.pid, signal.SIGINT)
    _, err = process.communicate()
    assert (process.returncode, "Traceback" in err) == (130, False)


def test_kill_leaves_no_worker_behind(sfcw, launch, quick, compounds, wait_for_results, wait_until):
    command = ["batch", compounds(ROWS), *quick, "--force"]
    process = launch("sfcw", *command, "-o", "out.csv", "--workers", 2)
    wait_for_results(process, "out.csv")
    process.suspend()
    assert "another sfcw is writing" in sfcw(*command, "-o", "out.csv").err
    children = process.children()
    process.kill()
    assert len(children) >= 2
    wait_until(lambda: all(map(is_gone, children)))
    assert_goes_on_to_the_same_bytes(sfcw, command, "out.csv")


def test_worker_that_dies_ends_the_run_with_a_message(launch, quick, compounds, wait_until):
    process = launch("sfcw", "batch", compounds(ROWS), *quick, "-o", "out.jsonl", "--workers", 2)
    wait_until(lambda: len(process.children()) == 3)
    process.children()[-1].kill()
    assert "a worker died" in process.communicate()[1]


def test_full_disk(sfcw, quick, compounds, fill_disk):
    command = ["batch", compounds(1000), *quick]
    sfcw(*command)
    fill_disk(*command, "-o", "out.xlsx")
    assert_goes_on_to_the_same_bytes(sfcw, command, "out.xlsx")


def test_full_disk_while_the_workbook_is_made(sfcw, quick, compounds, fill_disk):
    command = ["batch", compounds(1000), *quick]
    fill_disk(*command, "-o", "out.xlsx", room=len(sfcw(*command).out.encode()) + 1)
    assert_goes_on_to_the_same_bytes(sfcw, command, "out.xlsx")


def test_changes_are_never_mixed_in(sfcw, quick, compounds, fill_disk):
    knowledge = Path("own.csv")
    knowledge.write_text("word,kdml\nperson,{human|人}\n", "utf-8")
    command = ["batch", compounds(1000), "--kb", knowledge, *quick[2:]]
    sfcw(*command)
    fill_disk(*command, "-o", "out.jsonl")
    assert "the settings changed" in sfcw(*command, "-o", "out.jsonl", "--top", 1).err
    knowledge.write_text("word,kdml\nperson,{animal|兽}\n", "utf-8")
    assert "the settings changed" in sfcw(*command, "-o", "out.jsonl").err
    compounds(999)
    assert "the input changed" in sfcw(*command, "-o", "out.jsonl").err
    assert sfcw(*command, "-o", "out.jsonl", "--force").status == 0
    assert Path("out.jsonl").read_text("utf-8") == sfcw(*command).out


def test_journal_stopped_while_rows_were_tried_again(tmp_path):
    def line(word, failed=False):
        result = Prediction(word=word, status="abstained", retry=failed)
        return result.to_json().encode() + b"\n"

    journal = Journal(tmp_path)
    journal.append(line("a", failed=True) + line("b") + line("c", failed=True) + line("d"))
    assert journal.resume().rows == 0
    assert list(journal.reusable()) == [None, line("b"), None, line("d")]
    journal.append(line("a") + line("b")[:20])
    assert journal.resume().rows == 0
    assert list(journal.reusable()) == [line("a"), line("b"), None, line("d")]


def test_unfinished_run_of_format_1_is_understood(sfcw, quick, compounds):
    Path("out.jsonl.unfinished").mkdir()
    Path("out.jsonl.unfinished/run.json").write_text('{"input":"0f","settings":"1e","format":1}')
    Path("out.jsonl.unfinished/results.jsonl").write_text('{"format":1,"status":"known","error":null,"warnings":[]}\n')
    assert Journal(Path("out.jsonl.unfinished")).resume().statuses["known"] == 1
    assert "the input changed" in sfcw("batch", compounds(1), "-o", "out.jsonl", *quick).err
