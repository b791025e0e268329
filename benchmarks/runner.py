"""Prepares the data, then gives each engine its cases in a process of its own."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from benchmarks import ROOT, formats, results
from benchmarks.engines import ENGINES
from benchmarks.measure import Job
from benchmarks.suites import CASES
from benchmarks.tables import Tables


@dataclass(frozen=True)
class Runner:
    scale: float
    repeats: int | None
    tuning: dict[str, str]
    results_file: Path

    def prepare(self, cases: Sequence[str]) -> None:
        sizes = (Tables(self.scale), Tables(self.scale).sample)
        for table in sorted({table for name in cases for table in CASES[name].parquet_tables}):
            for tables in sizes:
                tables.path(table)
        missing = [
            file_format
            for file_format in formats.FORMATS
            if f"sources/{file_format}" in cases
            and not all(formats.is_written(tables, file_format) for tables in sizes)
        ]
        if missing and not self._launch(Job("stock", [], self.scale, None, {}, "", True, missing)):
            raise RuntimeError(f"Spark could not write the tables for {missing}.")

    def run(self, cases: Sequence[str], engines: Sequence[str]) -> list[str]:
        """Returns what went wrong: failed cases, and answers that differ between engines."""
        earlier = len(results.load(self.results_file))
        problems = [
            f"{job.engine}: the process failed"
            for job in self._jobs(cases, engines)
            if not self._launch(job)
        ]
        measured = results.load(self.results_file)[earlier:]
        problems += [
            f"{each.case} on {each.engine}: {each.error}" for each in measured if each.error
        ]
        return problems + results.disagreements(results.latest(measured))

    def _jobs(self, cases: Sequence[str], engines: Sequence[str]) -> list[Job]:
        # Connectors change planning, so the cases that need none run without them.
        groups: dict[tuple[str, bool], list[str]] = {}
        for engine in engines:
            for name in cases:
                if engine in CASES[name].engines:
                    groups.setdefault((engine, CASES[name].needs_connectors), []).append(name)
        file = str(self.results_file)
        return [
            Job(engine, names, self.scale, self.repeats, self.tuning, file, connectors, [])
            for (engine, connectors), names in groups.items()
        ]

    @staticmethod
    def _launch(job: Job) -> bool:
        python = ENGINES[job.engine].python
        if not python.exists():
            print(f"{job.engine} needs {python}: run `make env SPARK=4.3`.")
            return False
        environment = {"SPARK_LOCAL_IP": "127.0.0.1", **os.environ, "PYSPARK_PYTHON": str(python)}
        environment.pop("SPARK_HOME", None)
        command = [str(python), "-m", "benchmarks.measure", json.dumps(asdict(job))]
        return subprocess.run(command, cwd=ROOT, env=environment).returncode == 0
