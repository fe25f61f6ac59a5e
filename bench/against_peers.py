"""Lifeboat beside other catalogs, and beside nginx serving the same bytes."""

import contextlib
from collections.abc import Callable
from pathlib import Path

import contestants
import workloads as w
from chart import write_chart
from contestants import Contestant
from generate import Load
from match import Prepare, Rules, Score, figure, heading, row

LOADS: list[tuple[str, Prepare]] = [
    ("Load, 3 KB", lambda c: w.load(c, 1, w.SMALL)),
    ("Load, 500 KB", lambda c: w.load(c, 1, w.LARGE)),
    ("Load, 5 MB", lambda c: w.load(c, 1, w.HUGE)),
]
READS: list[tuple[str, Prepare]] = [
    ("HEAD", w.exists),
    ("List, 100 of 1,000", w.list_live),
    ("List deleted, 100 of 1,000", w.list_deleted),
    ("Verify, no snapshots", w.verify),
]
WRITES: list[tuple[str, Prepare, tuple[int, ...]]] = [
    ("Commit, 3 KB", lambda c: w.commit(c, w.WRITTEN_TABLES, w.SMALL), (1, 8, 32)),
    ("Commit, 500 KB", lambda c: w.commit(c, w.WRITTEN_TABLES, w.LARGE), (1, 8, 32)),
    ("Commit, one table", lambda c: w.commit(c, 1, w.SMALL), (8,)),
    ("Commit, two tables at once", w.transaction, (8,)),
    ("Create, 10 columns", lambda c: w.create(c, 10), (1, 8, 32)),
    ("Create, 500 KB", lambda c: w.create(c, 5000), (1, 8, 32)),
    ("Rename", w.rename, (8,)),
    ("Drop", w.drop, (1, 8, 32)),
    ("Undrop", w.undrop, (1, 8, 32)),
    ("Undrop, dropped with purge", lambda c: w.undrop(c, "?purgeRequested=true"), (1, 8, 32)),
]
READERS = 32
FEW_READERS = 4  # Where a peer takes seconds for each answer.
# Long enough for the JVM to compile its hot paths.
WARM_UP_SECONDS = 20


def _ratio(ours: Score, theirs: float) -> str:
    return f"{figure(ours.rate / theirs)}×" if theirs else ""


def compare(
    rules: Rules, folder: Callable[[], Path], others: list[Contestant], chart: Path | None
) -> None:
    """With `others`, those are the peers; else SeaweedFS and Iceberg's Java server are started."""
    with contextlib.ExitStack() as stack:
        ours = stack.enter_context(contestants.lifeboat(folder()))
        starters = [] if others else [contestants.seaweedfs, contestants.java_server]
        peers = others + [stack.enter_context(start(folder())) for start in starters]
        nginx, put = stack.enter_context(contestants.nginx(folder()))
        catalogs = [ours, *peers]
        idle = [catalog.memory() for catalog in catalogs]
        for peer in peers:
            for load in (w.load(peer, 1, w.SMALL), w.commit(peer, w.WRITTEN_TABLES, w.SMALL)):
                peer.run(load, 1, WARM_UP_SECONDS * rules.seconds)

        def same_bytes(prepare: Prepare) -> Load:
            load = prepare(ours)
            put(load.requests[0].path, ours.api.get(load.requests[0].path).content)
            return load

        names = [catalog.name for catalog in catalogs]
        results: dict[tuple[str, int], dict[str, Score]] = {}

        def report(work: str, clients: int, scores: dict[str, Score], *more: object) -> None:
            results[work, clients] = scores
            # An undrop is held against the peers' plain drop.
            rivals = results.get(("Drop", clients), {}) if "Undrop" in work else scores
            best = max((rivals[name].rate for name in names[1:] if name in rivals), default=0)
            row(work, clients, *map(scores.get, names), _ratio(scores[ours.name], best), *more)

        heading("Reads", "Work", "Clients", *names, "Of the best peer", "nginx", "Of nginx")
        for work, prepare in filter(lambda entry: rules.wants(entry[0]), LOADS):
            clients = FEW_READERS if "MB" in work else READERS
            turns = {c.name: rules.turn(c, prepare, clients) for c in catalogs}
            turns["nginx"] = rules.turn(nginx, lambda _, p=prepare: same_bytes(p), clients)
            scores = rules.play(turns)
            rules.note(work, scores)
            limit = scores.pop("nginx")
            report(work, clients, scores, limit, f"{scores[ours.name].rate / limit.rate:.0%}")
        for work, prepare in filter(lambda entry: rules.wants(entry[0]), READS):
            report(work, READERS, rules.race(work, catalogs, prepare, READERS), "", "")

        heading("Writes", "Work", "Clients", *names, "Of the best peer")
        for work, prepare, counts in filter(lambda entry: rules.wants(entry[0]), WRITES):
            for clients in counts:
                report(work, clients, rules.race(work, catalogs, prepare, clients))

        heading("Start and memory", "", *names)
        for label, values in [
            ("First answer, ms", [c.first_answer and c.first_answer * 1000 for c in catalogs]),
            ("Idle, MiB", idle),
            ("Peak over the run, MiB", [c.memory("VmHWM") for c in catalogs]),
        ]:
            row(label, *(figure(value) if value else "–" for value in values))
        if chart:
            write_chart(chart, results)
