"""Times the purge of one huge table beside the store's raw delete rate, and prints Markdown."""

import http.client
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from match import Rules, figure, heading, row, spread
from support.client import ok
from support.lake import Lake, LocalLake, S3Lake, add_snapshot, job_path, start_purge
from support.minio import Minio
from support.server import Server
from support.tables import local_path, make_table

# As the server deletes: four batches of a thousand at a time.
BATCH_FILES = 1000
THREADS = 4
PARTITION_FILES = 1000
MANIFEST_FILES = 50_000
LOAD_PAUSE_SECONDS = 0.002
IDLE_SECONDS = 5


def chunks(paths: Sequence[str], size: int) -> list[Sequence[str]]:
    return [paths[start : start + size] for start in range(0, len(paths), size)]


def fill(lake: Lake, folder: str, count: int) -> list[str]:
    """Writes empty files, named as Spark names them."""
    name = "00000-0-0198c0de-1b2c-7d3e-8f40-5a6b7c8d9e0f-0"
    paths = [f"{folder}/data/day={n // PARTITION_FILES}/{name}-{n}.parquet" for n in range(count)]
    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(lambda chunk: [lake.write(p) for p in chunk], chunks(paths, BATCH_FILES)))
    os.sync()
    return paths


def remove_locally(paths: Sequence[str]) -> None:
    folders = sorted({os.path.dirname(path) for path in paths})
    listing = "\0".join(str(local_path(folder)) for folder in folders)
    command = ["xargs", "-0", f"-P{THREADS}", "-n10", "rm", "-r"]
    subprocess.run(command, input=listing, text=True, check=True)


def remove_from(minio: Minio) -> Callable[[Sequence[str]], None]:
    def delete(batch: Sequence[str]) -> None:
        objects = [{"Key": path.split("/", 3)[3]} for path in batch]
        bucket = batch[0].split("/")[2]
        answer = minio.s3.delete_objects(Bucket=bucket, Delete={"Objects": objects, "Quiet": True})
        assert not answer.get("Errors"), answer

    def remove(paths: Sequence[str]) -> None:
        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(delete, chunks(paths, BATCH_FILES)))

    return remove


def p99_of_loads(server: Server, path: str, until: Callable[[], bool]) -> float:
    """In milliseconds, of one client that leaves the processors to the purge between loads."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    took: list[float] = []
    while len(took) % 20 or not (took and until()):
        start = time.perf_counter()
        connection.request("GET", path)
        response = connection.getresponse()
        response.read()
        took.append(time.perf_counter() - start)
        assert response.status == 200
        time.sleep(LOAD_PAUSE_SECONDS)
    connection.close()
    return 1000 * statistics.quantiles(took, n=100, method="inclusive")[-1]


class Round(NamedTuple):
    rate: float
    raw_rate: float
    peak_megabytes: float
    idle_p99: float
    purging_p99: float
    beside_raw_p99: float


def measure(
    scratch: Path, lake: Lake, count: int, remove: Callable[[Sequence[str]], None]
) -> Round:
    flags = ["--warehouse", lake.root, "--soft-delete", "7d"]
    with Server(scratch, *flags, env=lake.variables) as server:
        api = server.client()
        make_table(api, "bench.small")
        load = api.table_path("bench.small")

        # The same loads run beside the raw deletes, so that both get as much of the processors.
        paths = fill(lake, f"{lake.root}/raw", count)
        with ThreadPoolExecutor(1) as pool:
            start = time.perf_counter()
            removing = pool.submit(lambda: remove(paths) or time.perf_counter())
            beside_raw = p99_of_loads(server, load, removing.done)
            raw_rate = count / (removing.result() - start)

        location = make_table(api, "bench.huge")["metadata"]["location"]
        add_snapshot(api, lake, "bench.huge", *chunks(fill(lake, location, count), MANIFEST_FILES))
        idle_end = time.monotonic() + IDLE_SECONDS
        idle = p99_of_loads(server, load, lambda: time.monotonic() > idle_end)

        path = job_path(api, start_purge(api, "bench.huge"))
        busy = p99_of_loads(
            server, load, lambda: ok(api.get(path))["state"] not in ("PENDING", "RUNNING")
        )
        job = ok(api.get(path))
        assert job["state"] == "DONE" and not lake.files(location), job
        rate = 1000 * count / (job["endedAt"] - job["createdAt"])
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        peak = int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024 / 1e6
    return Round(rate, raw_rate, peak, idle, busy, beside_raw)


def report(storage: str, count: int, rounds: Sequence[Round]) -> None:
    median = Round(*map(statistics.median, zip(*rounds, strict=True)))
    rates, raw_rates, *_ = zip(*rounds, strict=True)
    p99s = (median.idle_p99, median.purging_p99, median.beside_raw_p99)
    row(
        storage,
        f"{count:,}",
        f"{median.rate:,.0f} ±{spread(rates):.0%}",
        f"{median.raw_rate:,.0f} ±{spread(raw_rates):.0%}",
        f"{median.rate / median.raw_rate:.0%}",
        f"{max(each.peak_megabytes for each in rounds):.0f} MB",
        *(f"{figure(p99)} ms" for p99 in p99s),
    )


def compare(rules: Rules, folder: Callable[[], Path], local_files: int) -> None:
    """MinIO, which deletes far more slowly, gets a fiftieth of the files."""
    columns = [
        "Purge",
        "Raw deletes",
        "Share",
        "Peak memory",
        "Load p99, idle",
        "Purging",
        "Beside raw deletes",
    ]
    heading("Purge", "Storage", "Files", *columns)
    with Minio() as minio:
        for storage, new_lake, count, remove in [
            ("Local", lambda: LocalLake(folder() / "lake"), local_files, remove_locally),
            (
                "MinIO",
                lambda: S3Lake(minio, minio.create_bucket()),
                local_files // 50,
                remove_from(minio),
            ),
        ]:
            if rules.wants(storage):
                rounds = [measure(folder(), new_lake(), count, remove) for _ in range(rules.rounds)]
                report(storage, count, rounds)
