"""Prepares the data, then gives each engine its cases in a process of its own."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import uuid
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from benchmarks import ROOT, formats, results
from benchmarks.engines import ENGINES
from benchmarks.measure import Assignment, progress_line
from benchmarks.results import Measurement, Results
from benchmarks.suites import CASES
from benchmarks.tables import Tables
from benchmarks.turns import take_turns


@dataclass(frozen=True)
class Runner:
    scale: float
    repeats: int
    tuning: dict[str, str]
    results_file: Path
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def prepare(self, cases: Sequence[str]) -> None:
        sizes = (Tables(self.scale), Tables(self.scale).sample)
        for stored in sorted({stored for name in cases for stored in CASES[name].inputs}):
            for tables in sizes:
                tables.path(stored)
        missing = tuple(
            file_format
            for file_format in sorted({each for name in cases for each in CASES[name].formats})
            if not all(formats.is_written(tables, file_format) for tables in sizes)
        )
        connectors = any(CASES[name].needs_connectors for name in cases)
        writing = replace(self._assignment("stock", []), load_connectors=connectors)
        if missing and _launch([replace(writing, formats_to_write=missing)]):
            raise RuntimeError(f"Spark could not write the tables for {missing}.")

    def run(self, cases: Sequence[str], engines: Sequence[str]) -> list[str]:
        """Returns what went wrong: failed cases, and answers that differ between engines."""
        warm = [name for name in cases if not CASES[name].is_fresh]
        sessions = self._sessions(warm, engines)
        problems = [
            problem
            for connectors in (False, True)
            for problem in _launch(
                [each for each in sessions if each.load_connectors == connectors]
            )
        ]
        for name in (name for name in cases if CASES[name].is_fresh):
            able = [engine for engine in engines if engine in CASES[name].engines]
            for measurement in self._applications(name, able):
                measurement.append_to(self.results_file)
                print(progress_line(measurement), flush=True)
        return problems + results.failures(self.measured())

    def measured(self) -> Results:
        return results.of_run(results.load(self.results_file), self.run_id)

    def _assignment(self, engine: str, cases: list[str]) -> Assignment:
        file = str(self.results_file)
        return Assignment(engine, cases, self.run_id, self.scale, self.repeats, self.tuning, file)

    def _sessions(self, cases: Sequence[str], engines: Sequence[str]) -> list[Assignment]:
        # Connectors change planning, so the cases that need none run without them.
        groups: dict[tuple[str, bool], list[str]] = {}
        for engine in engines:
            for name in cases:
                if engine in CASES[name].engines:
                    connectors = CASES[name].needs_connectors and ENGINES[engine].has_jvm
                    groups.setdefault((engine, connectors), []).append(name)
        return [
            replace(self._assignment(engine, names), load_connectors=connectors)
            for (engine, connectors), names in groups.items()
        ]

    def _applications(self, case: str, engines: Sequence[str]) -> list[Measurement]:
        """For each engine, one application that clocks the functions and one for each timed run.

        Engines take turns, in an order that flips, so that a drift in speed reaches all alike.
        """

        def application(engine: str, repeats: int) -> Measurement:
            return _one_application(replace(self._assignment(engine, [case]), repeats=repeats))

        totals = [application(engine, repeats=0) for engine in engines]
        for run in range(self.repeats):
            for total in reversed(totals) if run % 2 else totals:
                if total.error is None:
                    timed = application(total.engine, repeats=1)
                    total.runs += timed.runs
                    total.cpu_runs += timed.cpu_runs
                    total.peak_runs += timed.peak_runs
                    total.answers, total.error = timed.answers, timed.error
        return totals


def _one_application(assignment: Assignment) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "result.jsonl")
        _launch([replace(assignment, results_file=str(file))])
        reported = results.load(file)
    if reported:
        return reported[0]
    return replace(assignment.blank(assignment.cases[0]), error="The process failed")


def _launch(assignments: Sequence[Assignment]) -> list[str]:
    """Returns what went wrong."""
    problems, processes = [], {}
    with ExitStack() as started:
        for each in assignments:
            python = ENGINES[each.engine].python
            if python.exists():
                process = _start(python, "benchmarks.measure", json.dumps(asdict(each)))
                processes[each.engine] = started.enter_context(process)
            else:
                problems.append(f"{each.engine} needs {python}: run `make env SPARK=4.3`.")
        take_turns(list(processes.values()))
    failed = [engine for engine, process in processes.items() if process.returncode != 0]
    return problems + [f"{engine}: the process failed" for engine in failed]


def run_module(python: Path, module: str, *arguments: str) -> bool:
    with _start(python, module, *arguments) as process:
        take_turns([process])
    return process.returncode == 0


def _start(python: Path, module: str, *arguments: str) -> subprocess.Popen[str]:
    environment = {
        "SPARK_LOCAL_IP": "127.0.0.1",
        **os.environ,
        "PYSPARK_PYTHON": str(python),
        # What Spark gives its workers. Sail's functions get the same.
        "OMP_NUM_THREADS": "1",
        # A local cluster asks for it when it starts its executors.
        "SPARK_SCALA_VERSION": "2.13",
    }
    environment.pop("SPARK_HOME", None)
    command = [str(python), "-m", module, *arguments]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=ROOT, env=environment, stdin=pipe, stdout=pipe, text=True)
