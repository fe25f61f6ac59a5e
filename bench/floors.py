"""The parts that no durable write can do without, each timed alone on the server's core."""

import contextlib
import os
import sqlite3
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import contestants
import workloads as w
from contestants import Contestant
from generate import COUNTER, Load, Request
from match import Rules, figure, heading, row

WRITERS = (1, 8, 32)
SMALL, LARGE = b"x" * 3000, b"x" * 500_000
TABLES = 3200

# The rows that a drop and an undrop write, for the tables from :first to :last at once.
CHOSEN = "table_id BETWEEN :first AND :last"
DELETION = "printf('%036d', :serial + table_id)"
EVENT = f"""INSERT INTO event SELECT {DELETION}, 1, :serial, 'anonymous', 'drop', 0, '1,2', 'bench',
            0, name, '{{}}' FROM table_meta WHERE {CHOSEN}"""
STATEMENTS = {
    "drop": [
        f"""INSERT INTO entity_deletion SELECT {DELETION}, 'DELETED', :serial, NULL
            FROM table_meta WHERE {CHOSEN}""",
        f"""UPDATE table_meta SET deletion_id = {DELETION}, deleted_at = :serial, status = 1
            WHERE {CHOSEN}""",
        EVENT,
    ],
    "undrop": [
        f"""DELETE FROM entity_deletion
            WHERE deletion_id IN (SELECT deletion_id FROM table_meta WHERE {CHOSEN})""",
        f"UPDATE table_meta SET deletion_id = NULL, deleted_at = 0, status = 0 WHERE {CHOSEN}",
        EVENT,
    ],
}


class Cost(NamedTuple):
    count: int
    seconds: float
    processor_seconds: float


def _sync(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    os.fsync(descriptor)
    os.close(descriptor)


def new_file(content: bytes, folder: str, number: int) -> None:
    descriptor = os.open(f"{folder}/{number}", os.O_WRONLY | os.O_CREAT)
    os.write(descriptor, content)
    os.fdatasync(descriptor)
    if content is LARGE:
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
    os.close(descriptor)
    _sync(folder)


def new_table(folder: str, number: int) -> None:
    table = f"{folder}/{number}"
    os.mkdir(table)
    os.mkdir(f"{table}/metadata")
    new_file(SMALL, f"{table}/metadata", 0)
    _sync(table)
    _sync(folder)


def small_file(folder: str, number: int) -> None:
    new_file(SMALL, folder, number)


def large_file(folder: str, number: int) -> None:
    new_file(LARGE, folder, number)


def _repeat(step: Callable[[str, int], None], folder: Path, start: float, seconds: float) -> Cost:
    os.sched_setaffinity(0, {0})
    time.sleep(max(0, start - time.monotonic()))
    count, used = 0, time.process_time()
    while (took := time.monotonic() - start) < seconds:
        step(str(folder), count)
        count += 1
    return Cost(count, took, time.process_time() - used)


def _files(
    step: Callable[[str, int], None], folder: Callable[[], Path], seconds: float, writers: int
) -> Cost:
    os.sync()
    with ProcessPoolExecutor(writers) as pool:
        start = time.monotonic() + 0.5
        started = [pool.submit(_repeat, step, folder(), start, seconds) for _ in range(writers)]
        counts, times, used = zip(*(each.result() for each in started), strict=True)
    return Cost(sum(counts), max(times), sum(used))


def _drop_and_undrop(file: Path, group: int) -> dict[str, Cost]:
    os.sched_setaffinity(0, {0})
    costs = {}
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA synchronous = FULL")
        for work, statements in STATEMENTS.items():
            [[serial]] = database.execute("SELECT (count(*) + 1) * ? FROM event", [TABLES])
            start, used = time.monotonic(), time.process_time()
            for first in range(1, TABLES + 1, group):
                values = {"first": first, "last": first + group - 1, "serial": serial}
                with database:
                    for statement in statements:
                        assert database.execute(statement, values).rowcount == group
            costs[work] = Cost(TABLES, time.monotonic() - start, time.process_time() - used)
    return costs


def _rows(work: str, file: Path, writers: int) -> Cost:
    """As if all the writers always came at once, and so shared one transaction."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(_drop_and_undrop, file, writers).result()[work]


def _requests(catalog: Contestant, request: Request, seconds: float, clients: int) -> Cost:
    used = catalog.processor_seconds()
    sample = catalog.run(Load([request]), clients, seconds)
    assert not sample.errors, sample.first_error
    return Cost(sample.sent, sample.sent / sample.rate, catalog.processor_seconds() - used)


def measure(rules: Rules, folder: Callable[[], Path]) -> None:
    def cell(take: Callable[[int], Cost], writers: int) -> str:
        costs = [take(writers) for _ in range(rules.rounds)]
        rate = statistics.median(cost.count / cost.seconds for cost in costs)
        each = statistics.median(cost.processor_seconds / cost.count for cost in costs)
        return f"{rate:,.0f} ({figure(each * 1e6)} µs)"

    home = folder()
    with contestants.lifeboat(home) as filled:
        w.new_tables(filled, TABLES)
    [file] = filter(Path.is_file, home.glob("*/*.db"))

    heading("Floors: a second, and processor time for each", "Part", *map(str, WRITERS))
    with contestants.lifeboat(folder()) as idle:
        properties = idle.api.namespace_path(w.new_namespace(idle)) + "/properties"
        nothing, one_row = (
            partial(_requests, idle, request, rules.seconds)
            for request in (
                Request("GET", "/health/live"),
                Request("POST", properties, {"updates": {"key": COUNTER}}),
            )
        )
        for part, take in [
            ("A request that a worker answers at once", nothing),
            ("A request whose worker changes one row", one_row),
            ("SQLite alone: the rows of a drop", partial(_rows, "drop", file)),
            ("SQLite alone: the rows of an undrop", partial(_rows, "undrop", file)),
            ("A new 3 KB file: 2 syncs", partial(_files, small_file, folder, rules.seconds)),
            ("A new 500 KB file", partial(_files, large_file, folder, rules.seconds / 4)),
            ("Two folders and a file: 4 syncs", partial(_files, new_table, folder, rules.seconds)),
        ]:
            row(part, *(cell(take, writers) for writers in WRITERS))
