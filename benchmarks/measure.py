"""Times cases on one engine. Runs as a process of its own, so that each engine has a fresh JVM."""

from __future__ import annotations

import json
import sys
import threading
import time
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyspark import cloudpickle
from pyspark.sql import SparkSession

import benchmarks
from benchmarks import actions, environment, formats, jars
from benchmarks.case import Case, unchanged
from benchmarks.engines import ENGINES
from benchmarks.results import Measurement
from benchmarks.suites import CASES
from benchmarks.tables import Tables
from benchmarks.usage import Usage

# Without --repeats, a case repeats until it reaches either limit.
_ENOUGH_SECONDS = 2.5
_ENOUGH_RUNS = 9
# Every engine gets the same time for its JIT compiler.
_FIRST_WARM_UP_SECONDS = 10.0
_WARM_UP_SECONDS = 1.0
# Loopback TCP can stall for good under stock Spark's traffic. Such a case gets a second try.
_STALLED_SECONDS = 75


@dataclass(frozen=True)
class Job:
    engine: str
    cases: list[str]
    scale: float
    repeats: int | None
    tuning: dict[str, str]
    results_file: str
    load_connectors: bool
    # Formats to write before anything is timed.
    formats_to_write: list[str]


def run(job: Job) -> None:
    # Ship functions as a user's script would, so that workers import none of the benchmark.
    cloudpickle.register_pickle_by_value(benchmarks)
    if job.load_connectors:
        settings = {**formats.CONNECTOR_SETTINGS, **job.tuning}
        spark = ENGINES[job.engine].start(settings, jars.CONNECTORS)
    else:
        spark = ENGINES[job.engine].start(job.tuning, ())
    tables = Tables(job.scale)
    for file_format in job.formats_to_write:
        formats.write(spark, tables, file_format)
        formats.write(spark, tables.sample, file_format)
    described = environment.describe(spark)
    for position, name in enumerate(job.cases):
        seconds = _FIRST_WARM_UP_SECONDS if position == 0 else _WARM_UP_SECONDS
        for _ in range(2):
            measurement = Measurement(name, job.engine, job.scale, job.tuning, described)
            _measure(spark, job, measurement, seconds)
            if "SPARK_JOB_CANCELLED" not in (measurement.error or ""):
                break
        measurement.append_to(Path(job.results_file))
        print(_progress_line(measurement), flush=True)
    spark.stop()


def _measure(spark: SparkSession, job: Job, measurement: Measurement, warm_up: float) -> None:
    case = CASES[measurement.case]
    limit = _STALLED_SECONDS * max(1, job.scale) * (job.repeats or 1)
    watchdog = threading.Timer(limit, spark.sparkContext.cancelAllJobs)
    watchdog.start()
    try:
        _release_memory(spark)
        checksum = _warm_up(spark, case, Tables(job.scale).sample, warm_up)
        answer = _time(spark, case, job, measurement)
        measurement.answer = json.dumps({"timed": answer, "sample": checksum})
    except Exception as error:  # One broken case must not cost the rest of a long run.
        traceback.print_exc()
        measurement.error = f"{type(error).__name__}: {str(error)[:300]}"
    finally:
        watchdog.cancel()


def _release_memory(spark: SparkSession) -> None:
    """Shrinks the heap, so that a case's peak is not an earlier case's."""
    spark.catalog.clearCache()
    jvm: Any = spark._jvm
    jvm.System.gc()


def _warm_up(spark: SparkSession, case: Case, sample: Tables, seconds: float) -> object:
    """Runs the case on the sample, and returns a checksum of every value that Python returned."""
    df = case.query(spark, sample)
    checksum = None if case.transform is unchanged else actions.consume(df).answer()
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        case.action(df)
    return checksum


def _time(spark: SparkSession, case: Case, job: Job, measurement: Measurement) -> object:
    df = case.query(spark, Tables(job.scale))
    while not _has_enough(measurement.runs, case, job.repeats):
        with Usage() as usage:
            outcome = case.action(df)
        measurement.runs.append(usage.seconds)
        measurement.cpu_runs.append(usage.cpu_seconds)
        measurement.peak_bytes = max(measurement.peak_bytes, usage.peak_bytes)
    if outcome.executed is not None:
        plan = outcome.executed._jdf.queryExecution().executedPlan().toString()
        final_plan = plan.split("== Initial Plan ==")[0]
        measurement.accelerated = all(node in final_plan for node in ENGINES[job.engine].nodes)
        if case.must_accelerate and not measurement.accelerated:
            raise AssertionError(f"Expected {ENGINES[job.engine].nodes} in:\n{final_plan}")
    return outcome.answer()


def _has_enough(runs: list[float], case: Case, repeats: int | None) -> bool:
    if repeats is not None:
        return len(runs) >= repeats
    return len(runs) >= (case.least_runs if sum(runs) >= _ENOUGH_SECONDS else _ENOUGH_RUNS)


def _progress_line(measurement: Measurement) -> str:
    title = f"{measurement.case:36} {measurement.engine:16}"
    if measurement.error is not None:
        return f"{title} FAILED"
    runs = " ".join(f"{seconds:.2f}" for seconds in measurement.runs)
    return (
        f"{title} {measurement.seconds:6.2f} s  CPU {measurement.cpu_seconds:6.2f} s  "
        f"{measurement.peak_bytes / 1e6:5.0f} MB  [{runs}]"
        + ("" if measurement.accelerated else "  (Spark's own hand-off)")
    )


if __name__ == "__main__":
    run(Job(**json.loads(sys.argv[1])))
