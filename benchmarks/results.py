"""Measurements, kept as one JSON object a line."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from benchmarks.engines import CORES, ENGINES
from benchmarks.spread import Spread


class NotMeasured(KeyError):
    """The engine could not run the case."""


@dataclass
class Measurement:
    case: str
    engine: str
    # Shared by everything that one command measured.
    run_id: str
    commit: str
    is_dirty: bool
    scale: float
    # Extra settings from the command line. Such a run stays out of the report.
    tuning: dict[str, str]
    environment: dict[str, str] = field(default_factory=dict)
    runs: list[float] = field(default_factory=list)
    cpu_runs: list[float] = field(default_factory=list)
    peak_runs: list[float] = field(default_factory=list)
    # Bytes written to shuffle files, on engines that have a JVM.
    shuffle_runs: list[float] = field(default_factory=list)
    # CPU time inside the user's functions, from a run that is not among the timed ones.
    function_cpu_seconds: float | None = None
    # By what was checked: the timed run, or the sample.
    answers: dict[str, str] = field(default_factory=dict)
    # False if the plan shows that an accelerator left the hand-off to Spark.
    accelerated: bool = True
    error: str | None = None

    @property
    def seconds(self) -> Spread:
        return self._spread(self.runs)

    @property
    def cpu_seconds(self) -> Spread:
        return self._spread(self.cpu_runs)

    @property
    def peak_bytes(self) -> Spread:
        return self._spread(self.peak_runs)

    @property
    def shuffled_bytes(self) -> Spread:
        return self._spread(self.shuffle_runs)

    @property
    def function_seconds(self) -> Spread:
        """The time that the user's functions need when they have every core."""
        cpu_seconds = self.function_cpu_seconds
        return self._spread([] if cpu_seconds is None else [cpu_seconds / CORES])

    @property
    def other_seconds(self) -> Spread:
        return self.seconds.above(self.function_seconds)

    def append_to(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as lines:
            lines.write(json.dumps(asdict(self)) + "\n")

    def _spread(self, runs: list[float]) -> Spread:
        if self.error is not None or not runs:
            raise NotMeasured(self.case, self.engine)
        return Spread.of(runs)


# By case and engine, all from one run.
Results = dict[tuple[str, str], Measurement]


def load(file: Path) -> list[Measurement]:
    lines = file.read_text().splitlines() if file.exists() else []
    return [Measurement(**json.loads(line)) for line in lines]


def of_run(measurements: Iterable[Measurement], run_id: str) -> Results:
    """An answer that is not that of the case's first engine, stock Spark, counts as an error."""
    own = [each for each in measurements if each.run_id == run_id]
    references: dict[str, Measurement] = {}
    results = {}
    for each in sorted(own, key=lambda each: list(ENGINES).index(each.engine)):
        reference = each if each.error else references.setdefault(each.case, each)
        if any(reference.answers.get(key, value) != value for key, value in each.answers.items()):
            each = replace(each, error=f"Its answer differs from that of {reference.engine}")
        results[each.case, each.engine] = each
    return results


def failures(results: Results) -> list[str]:
    """A peer's failure is a finding for the page. Anyone else's spoils the run."""
    return [
        f"{each.case} on {each.engine}: {each.error}"
        for each in results.values()
        if each.error and not ENGINES[each.engine].is_peer
    ]
