"""Faults on executors in their own JVMs, which get the jar from `--jars`."""

import os
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import psutil
import pytest
from deployment_probes import assert_healthy, route_of, wait_until
from deployment_queries import BATCH_ROWS, OPERATORS, numbers, sorted_rows
from pyspark import TaskContext
from pyspark.sql import functions as F
from spark_submit import on_local_cluster

from harness import assert_same


@pytest.fixture(scope="module")
def spark(launch, tmp_path_factory):
    configuration = {BATCH_ROWS: "500", "spark.task.maxFailures": "2"}
    return on_local_cluster(launch, tmp_path_factory.mktemp("home"), configuration, cores=2)


def interrupted(items, fault):
    """Yields `items`. The first task calls `fault` while it holds the third."""
    for index, item in enumerate(items):
        if index == 2 and TaskContext.get().partitionId() == 0:
            fault()
        yield item


def in_map(df, fault):
    return df.mapInArrow(lambda batches: interrupted(batches, fault), df.schema)


def in_scalar_udf(df, fault):
    def same_ids(ids: Iterator[pd.Series]) -> Iterator[pd.Series]:
        return interrupted(ids, fault)

    return df.withColumn("id", F.pandas_udf(same_ids, "long")("id"))


def in_group(df, fault):
    def same_group(key, group):
        if key[0].as_py() == 1:
            fault()
        return group

    return df.groupBy("part").applyInArrow(same_group, df.schema)


def kill_worker():
    os.kill(os.getpid(), signal.SIGKILL)


def kill_executor():
    executor = psutil.Process().parent().parent()
    if "org.apache.spark.executor.CoarseGrainedExecutorBackend" not in executor.cmdline():
        raise RuntimeError(f"The daemon's parent is not an executor: {executor}")
    executor.kill()
    time.sleep(60)


def raise_error():
    raise ValueError("the function's own error")


def once(fault, marker):
    def first_time_only():
        if not marker.exists():
            marker.touch()
            fault()

    return first_time_only


@pytest.mark.parametrize(
    ("query", "fault"),
    [
        (in_map, kill_worker),
        (in_scalar_udf, kill_worker),
        (in_group, kill_worker),
        (in_map, raise_error),
        pytest.param(in_map, kill_executor, marks=pytest.mark.slow),
    ],
)
def test_a_retry_gives_the_right_result(spark, tmp_path, query, fault):
    source = numbers(spark, 10_000, partitions=2)
    df = query(source, once(fault, tmp_path / "failed"))
    assert sorted_rows(df) == sorted_rows(source)
    assert (tmp_path / "failed").exists()
    assert route_of(df) == "shared memory"
    assert_healthy(spark)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (kill_worker, r"Python worker exited unexpectedly \(crashed\)"),
        (raise_error, "ValueError: the function's own error"),
    ],
)
def test_a_lasting_fault_gives_sparks_error(spark, fault, message):
    with pytest.raises(Exception, match=message):
        in_map(numbers(spark, 10_000, partitions=2), fault).collect()
    assert_healthy(spark)


@pytest.mark.parametrize("interrupt", [False, True], ids=["flag", "interrupt"])
@pytest.mark.parametrize("state", ["waiting for Python", "streaming"])
def test_cancellation(spark, tmp_path, state, interrupt):
    def announce():
        (tmp_path / "running").touch()
        if state == "waiting for Python":
            time.sleep(600)

    def run():
        spark.sparkContext.setJobGroup("doomed", "never ends", interruptOnCancel=interrupt)
        in_map(numbers(spark, 1 << 50), announce).count()

    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(run)
        wait_until(lambda: job.done() or (tmp_path / "running").exists())
        spark.sparkContext.cancelJobGroup("doomed")
        with pytest.raises(Exception, match="SPARK_JOB_CANCELLED"):
            job.result()
    assert_healthy(spark)


def test_concurrent_queries_keep_their_own_rows(spark):
    def run(index):
        source = numbers(spark, 2000 + index, partitions=2).withColumn("text", F.lit(f"#{index}"))
        df = (in_map, in_scalar_udf, in_group)[index % 3](source, lambda: None)
        assert sorted_rows(df) == sorted_rows(source)
        return route_of(df)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(run, range(9))) == {"shared memory"}
    assert_healthy(spark)


# Last, since stock Spark leaves Arrow memory behind on the executor.
@pytest.mark.parametrize("operator", OPERATORS)
def test_same_results(spark, operator):
    assert_same(spark, lambda: operator(numbers(spark, partitions=2)), ordered=False)
