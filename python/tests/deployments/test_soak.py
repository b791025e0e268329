"""Many small queries, some of which end early, leave nothing behind.

`BOWSTRING_SOAK_QUERIES` sets how many run.
"""

import os
import random
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest
from deployment_probes import SEGMENT, assert_healthy, mappings, native_bytes, wait_until
from deployment_queries import (
    BATCH_ROWS,
    first_of_each_part,
    numbers,
    passed_through,
    with_successor,
)
from pyspark.sql import Window
from pyspark.sql import functions as F

import bowstring
from harness import start_session

pytestmark = [pytest.mark.slow, pytest.mark.timeout(3600)]

QUERIES = int(os.environ.get("BOWSTRING_SOAK_QUERIES", "2000"))
ROWS = 300
# Pools and caches move by this much. A leak in any one kind of query would pass it.
SLACK = {
    "descriptors": 12,
    "threads": 12,
    "mappings": 150,
    "heap MB": 24,
    "workers": 4,
    "worker descriptors": 4,
    "worker MB": 24,
}
# Spark's own history of queries would fill the heap.
SHORT_HISTORY = dict.fromkeys(
    ("spark.sql.ui.retainedExecutions", "spark.ui.retainedJobs", "spark.ui.retainedStages"), "20"
)


@pytest.fixture(scope="module")
def spark(launch):
    return launch().start(start_session, {**SHORT_HISTORY, BATCH_ROWS: "50"})


def mapped(df):
    assert passed_through(df).count() == ROWS


def scalar(df):
    assert len(with_successor(df).where("next = id + 1").collect()) == ROWS


def grouped(df):
    assert sorted(row.id for row in first_of_each_part(df).collect()) == list(range(6))


def cogrouped(df):
    pairs = df.groupBy("part").cogroup(numbers(df.sparkSession, 3).groupBy("part"))
    assert pairs.applyInArrow(lambda left, right: right, df.schema).count() == 3


def windowed(df):
    def count(ids: pd.Series) -> int:
        return len(ids)

    sizes = F.pandas_udf(count, "long")("id").over(Window.partitionBy("part"))
    assert set(df.select(sizes).collect()) == {(ROWS // 3,)}


def collected(df):
    assert bowstring.to_arrow(df).num_rows == ROWS


def first_mapped(df):
    assert len(passed_through(df).take(1)) == 1


def first_scalar(df):
    (row,) = with_successor(df).where("next > 0").take(1)
    assert row.next == row.id + 1


def unread(df):
    assert df.mapInArrow(lambda batches: iter([next(batches)]), df.schema).count() == 100


def failed(df):
    def fail(batches):
        yield next(batches)
        raise ValueError("the function's own error")

    with pytest.raises(Exception, match="the function's own error"):
        df.coalesce(1).mapInArrow(fail, df.schema).collect()


KINDS = (
    *(mapped, scalar, grouped, cogrouped, windowed, collected),
    *(first_mapped, first_scalar, unread, failed),
)


def live_heap_bytes(spark):
    # Spark frees broadcasts and shuffles only after a collection has found them unused.
    for _ in range(3):
        time.sleep(2)
        spark._jvm.System.gc()
    runtime = spark._jvm.Runtime.getRuntime()
    return runtime.totalMemory() - runtime.freeMemory()


def usage(spark):
    assert native_bytes(spark) == 0
    wait_until(lambda: mappings(SEGMENT)["jvm"] == 0)
    (jvm,) = psutil.Process().children()
    workers = []
    for worker in jvm.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            workers.append((worker.num_fds(), worker.memory_info().rss >> 20))
    return {
        "descriptors": jvm.num_fds(),
        "threads": jvm.num_threads(),
        "mappings": mappings("\n")["jvm"],
        "heap MB": live_heap_bytes(spark) >> 20,
        "workers": len(workers),
        "worker descriptors": max(descriptors for descriptors, _ in workers),
        "worker MB": max(megabytes for _, megabytes in workers),
    }


def test_resources_stay_flat(spark, tmp_path):
    rows = numbers(spark, ROWS, partitions=2)
    rows.write.parquet(str(tmp_path / "numbers"))
    sources = [rows, spark.read.parquet(str(tmp_path / "numbers"))]
    generator = random.Random(0)

    def run_rounds(queries):
        for _ in range(queries // len(KINDS)):
            for kind in generator.sample(KINDS, len(KINDS)):
                kind(generator.choice(sources))
        return usage(spark)

    warm = run_rounds(QUERIES // 4)
    last = run_rounds(QUERIES - QUERIES // 4)
    print(f"After a quarter: {warm}\nAt the end: {last}", flush=True)
    assert not [name for name, slack in SLACK.items() if last[name] > warm[name] + slack]
    assert_healthy(spark)
