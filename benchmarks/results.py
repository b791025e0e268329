"""Measurements, kept as one JSON object a line."""

from __future__ import annotations

import json
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path


@dataclass
class Measurement:
    case: str
    engine: str
    scale: float
    # Extra settings from the command line. Such a run stays out of the report.
    tuning: dict[str, str]
    environment: dict[str, str]
    runs: list[float] = field(default_factory=list)
    cpu_runs: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    answer: str = ""
    # False if the plan shows that an accelerator left the hand-off to Spark.
    accelerated: bool = True
    error: str | None = None

    @property
    def seconds(self) -> float:
        return statistics.median(self.runs)

    @property
    def cpu_seconds(self) -> float:
        return statistics.median(self.cpu_runs)

    def append_to(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as lines:
            lines.write(json.dumps(asdict(self)) + "\n")


# By case and engine.
Results = dict[tuple[str, str], Measurement]


def load(file: Path) -> list[Measurement]:
    lines = file.read_text().splitlines() if file.exists() else []
    return [Measurement(**json.loads(line)) for line in lines]


def latest(measurements: Iterable[Measurement]) -> Results:
    """The last measurement of each case and engine, unless that one failed."""
    last = {(each.case, each.engine): each for each in measurements}
    return {key: each for key, each in last.items() if each.error is None}


def disagreements(results: Results) -> list[str]:
    answers: dict[str, dict[str, str]] = {}
    for (case, engine), measurement in results.items():
        answers.setdefault(case, {})[engine] = measurement.answer
    return [
        f"{case}: answers differ: {by_engine}"
        for case, by_engine in answers.items()
        if len(set(by_engine.values())) > 1
    ]
