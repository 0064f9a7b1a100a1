"""The service under 32 clients: its errors, its memory, and its answers and rate beside those of `sfcw batch`.

Each request is one new word with a definition, and none is sent twice.
"""

import asyncio
import json
import re
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from statistics import median

import psutil

from benchmarks.timing import SFCW, environment, run_batch
from benchmarks.workload import Workload

CLIENTS = 32
COMPARED = 13_000
"""The first rows, which `sfcw batch` is given too."""

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


@dataclass
class Load:
    answers: dict[int, bytes] = field(default_factory=dict)
    latencies: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    errors: int = 0
    seconds: float = 0


@contextmanager
def service(log: Path) -> Iterator[tuple[psutil.Process, int]]:
    command = [SFCW, "serve", "--port=0"]
    with log.open("wb") as stream, psutil.Popen(command, env=environment(), stderr=stream) as process:
        try:
            while not (ready := re.search(r"Serving on .*:(\d+)\n", log.read_text())):
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            yield process, int(ready[1])
        finally:
            if process.poll() is None:
                process.terminate()


async def apply_load(server: psutil.Process, port: int, rows: Iterable[bytes], seconds: float) -> Load:
    load, unsent, start = Load(), enumerate(rows), time.perf_counter()

    async def client() -> None:
        """Speaks HTTP by hand, since a library's client would take much of the server's share of the cores."""
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        head = b"POST /v1/predict HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
        for number, row in unsent:
            sent = time.perf_counter()
            writer.write(b"%b%d\r\n\r\n%b" % (head, len(row), row))
            headers = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(_LENGTH.findall(headers)[0]))
            if number < COMPARED:
                load.answers[number] = answer
            load.errors += not headers.startswith(b"HTTP/1.1 200") or b'"status":"error"' in answer
            load.latencies.append(time.perf_counter() - sent)
            if time.perf_counter() - start > seconds:
                break
        writer.close()

    running = [asyncio.create_task(client()) for _ in range(CLIENTS)]
    while (await asyncio.wait(running, timeout=seconds / 60))[1]:
        load.megabytes.append(server.memory_info().rss / 2**20)
    load.errors += sum(task.exception() is not None for task in running)
    load.seconds = time.perf_counter() - start
    return load


def measure(workload: Workload) -> None:
    rows = (json.dumps(row).encode() for row in workload.new_words(0))
    first = list(islice(rows, COMPARED))
    with tempfile.TemporaryDirectory() as folder:
        with service(Path(folder, "log")) as (server, port):
            load = asyncio.run(apply_load(server, port, chain(first, rows), workload.seconds))
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_bytes(b"\n".join(first[: max(load.answers) + 1]))
        batch_seconds, lines = run_batch(source, output).seconds, output.read_bytes().splitlines()
    equal = sum(lines[number] == answer for number, answer in load.answers.items())
    latencies = sorted(load.latencies)
    rate, batch_rate = len(latencies) / load.seconds, len(lines) / batch_seconds
    tenths = [load.megabytes[(len(load.megabytes) - 1) * tenth // 10] for tenth in range(11)]
    print(f"{CLIENTS} clients, {load.seconds:.0f} s, {len(latencies):,} requests, {load.errors} errors")
    print(
        f"latency: median {1000 * median(latencies):.0f} ms, p99 {1000 * latencies[len(latencies) * 99 // 100]:.0f} ms"
    )
    print(f"memory at the start and after each tenth: {', '.join(f'{size:.0f}' for size in tenths)} MB")
    print(f"growth over the second half: {tenths[10] - tenths[5]:+.1f} MB")
    print(f"equal to sfcw batch, byte for byte: {equal:,} of the first {len(load.answers):,}")
    print(f"rows a second: service {rate:.0f}, sfcw batch as a whole process {batch_rate:.0f}")
    print(f"ratio: {rate / batch_rate:.2f}")
