"""A real `dask scheduler` with two `dask worker` processes, which cannot see the user's files."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

import sfcw

distributed = pytest.importorskip("distributed", reason="needs the extra `cluster`")


class Cluster(NamedTuple):
    address: str
    scheduler: subprocess.Popen
    workers: list[subprocess.Popen]


@pytest.fixture
def cluster(launch, wait_until, tmp_path_factory):
    def start(*arguments):
        folder = tmp_path_factory.mktemp("machine")
        environment = os.environ | {"SFCW_HOME": str(folder), "SFCW_MIRROR": str(folder)}
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return launch("dask", *arguments, *local, cwd=folder, env=environment, stderr=subprocess.DEVNULL)

    contact = tmp_path_factory.mktemp("contact") / "scheduler.json"
    scheduler = start("scheduler", "--port", 0, "--scheduler-file", contact)
    wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
    address = json.loads(contact.read_text())["address"]
    workers = [start("worker", address, "--no-nanny", "--nthreads", 1) for _ in range(2)]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=120)
    return Cluster(address, scheduler, workers)


@pytest.fixture
def own_knowledge():
    shutil.copy(Path(sfcw.__file__).parent / "lexicon" / "data" / "starter.tsv", "own.tsv")
    return ["--kb", "own.tsv", "--scorer", "sfcw", "--fallback", "none"]


def test_lost_worker_loses_no_row(sfcw, launch, cluster, compounds, own_knowledge, wait_for_results):
    command = ["batch", compounds(20_000), *own_knowledge, "--backend", "none"]
    process = launch("sfcw", *command, "-o", "out.jsonl", "--scheduler", cluster.address)
    wait_for_results(process, "out.jsonl")
    cluster.workers[0].kill()
    assert not Path("out.jsonl").exists()
    _, err = process.communicate()
    assert process.returncode == 0, err
    assert Path("out.jsonl").read_text("utf-8") == sfcw(*command).out


def test_a_cluster_tags_as_one_process_does(sfcw, cluster, treebank, quick):
    shared = sfcw("tag", treebank, *quick, "--scheduler", cluster.address)
    assert (shared.status, shared.out) == (0, sfcw("tag", treebank, *quick).out)


def test_lost_scheduler_ends_a_run_that_can_go_on(sfcw, launch, cluster, compounds, quick, wait_for_results):
    command = ["batch", compounds(20_000), *quick]
    process = launch("sfcw", *command, "-o", "out.jsonl", "--scheduler", cluster.address)
    wait_for_results(process, "out.jsonl")
    cluster.scheduler.kill()
    _, err = process.communicate()
    assert process.returncode == 1
    assert "lost the scheduler" in err
    assert "Traceback" not in err
    assert "Going on" in sfcw(*command, "-o", "out.jsonl").err
    assert Path("out.jsonl").read_text("utf-8") == sfcw(*command).out


def test_workers_are_sent_the_downloads(sfcw, real_data, cluster, own_knowledge):
    Path("words").write_text("水表\n动物\n", "utf-8")
    Path("own.tsv").write_text("word\tkdml\n电表\t{tool|用具}\n植物\t{plant|植物}\n", "utf-8")
    command = ["batch", "words", *own_knowledge, "--backend", "cilin"]
    expected = sfcw(*command).out
    assert sfcw("data", "remove", "cilin").status == 0  # Its index stays.
    status, out, err = sfcw(*command, "--scheduler", cluster.address)
    assert (status, out) == (0, expected), err


def test_call_limit_holds_and_replies_reach_the_users_cache(sfcw, cluster, provider):
    command = ["batch", "new-words", *provider.options]
    on_cluster = [*command, "-o", "out.jsonl", "--scheduler", cluster.address]
    status, _, err = sfcw(*on_cluster, "--max-calls", 30)
    assert (status, len(provider.prompts)) == (1, 30), err
    assert sfcw(*on_cluster).status == 0
    assert len(provider.prompts) == len(set(provider.prompts))
    assert Path("out.jsonl").read_text("utf-8") == sfcw(*command, "--max-calls", 0).out


def test_workers_are_sent_a_file_of_vectors(sfcw, cluster):
    Path("words").write_text("chap\n")
    Path("vectors.txt").write_text("chap 1 0.1\nman 1 0\nwater 0 1\n")
    command = ["batch", "words", "--kb", "starter", "--backend", "none", "--scorer", "spwe", "--vectors", "vectors.txt"]
    out = sfcw(*command, "--scheduler", cluster.address).out
    assert "human|人" in json.loads(out)["sememes"]
    assert out == sfcw(*command).out
