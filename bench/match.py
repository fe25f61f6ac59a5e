"""Times contestants in turn, and prints the results as Markdown."""

import os
import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from contestants import Contestant, Unfit
from generate import Load, Sample

Prepare = Callable[[Contestant], Load]


@dataclass
class Score:
    """One contestant's samples of one kind of work, or why there are none."""

    samples: list[Sample] = field(default_factory=list)
    unfit: str = ""

    @property
    def rate(self) -> float:
        return statistics.median(s.rate for s in self.samples) if self.samples else 0

    @property
    def p99(self) -> float:
        return statistics.median(s.p99 for s in self.samples)

    def __str__(self) -> str:
        if not self.rate:
            return "–"
        rates = [sample.rate for sample in self.samples]
        errors, sent = (sum(getattr(s, key) for s in self.samples) for key in ("errors", "sent"))
        failed = f", {errors / sent:.1%} failed" if errors else ""
        saturated = "†" if statistics.median(s.busy for s in self.samples) > 0.95 else ""
        return f"{self.rate:,.0f}{saturated} ±{spread(rates):.0%} ({figure(self.p99)} ms){failed}"


def spread(values: Sequence[float]) -> float:
    """Half their range, as a share of their median."""
    return (max(values) - min(values)) / 2 / statistics.median(values)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


@dataclass
class Rules:
    seconds: float
    rounds: int
    only: str  # A regular expression for the names of the work to time.
    notes: dict[str, str] = field(default_factory=dict)  # Why a cell is empty, or has failures.

    def wants(self, work: str) -> bool:
        return bool(re.search(self.only, work, re.IGNORECASE))

    def play(self, turns: dict[str, Callable[[], Sample]]) -> dict[str, Score]:
        """Gives each its turn in every round, after a round of warming up that does not count."""
        scores = {name: Score() for name in turns}
        for round_number in range(-1, self.rounds):
            for name, turn in turns.items():
                if scores[name].unfit:
                    continue
                try:
                    sample = turn()
                except Unfit as reason:
                    scores[name] = Score(unfit=str(reason))
                    continue
                if sample.errors == sample.sent:
                    scores[name] = Score(unfit=sample.first_error)
                elif round_number >= 0:
                    scores[name].samples.append(sample)
        return scores

    def turn(self, catalog: Contestant, prepare: Prepare, clients: int) -> Callable[[], Sample]:
        def take() -> Sample:
            load = prepare(catalog)
            os.sync()  # So that nobody pays for what the one before left unwritten.
            return catalog.run(load, clients, self.seconds)

        return take

    def race(
        self, work: str, catalogs: Sequence[Contestant], prepare: Prepare, clients: int
    ) -> dict[str, Score]:
        scores = self.play({c.name: self.turn(c, prepare, clients) for c in catalogs})
        self.note(work, scores)
        return scores

    def note(self, work: str, scores: dict[str, Score]) -> None:
        for name, score in scores.items():
            if problem := score.unfit or max(s.first_error for s in score.samples):
                self.notes[f"{name}, {work}"] = problem
