"""Groups that do not fit the heap, each at a size of memory at which stock Spark passes."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from deployment_probes import temporary_files
from pyspark.sql import functions as F

from harness import SPARK_MINOR, arrow_memory, metrics_of, start_session

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

QUICK_WORKERS = str(Path(__file__).parents[1] / "fuzz" / "daemon_site")
HEAP_MEGABYTES = 512


def table(spark, rows, key, width=0, tasks=4):
    text = [f"repeat(lpad(id, 10, '-'), {width // 10}) text"] if width else []
    return spark.range(0, rows, 1, tasks).selectExpr(f"{key} k", *text)


def passed(df):
    return df.groupBy("k").applyInArrow(lambda group: group, df.schema)


def streamed(df):
    """Never holds a whole group, where Spark can send one in batches."""

    def lengths(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield pa.record_batch({"k": batch["k"], "n": pc.binary_length(batch["text"])})

    return df.groupBy("k").applyInArrow(lengths, "k long, n int")


def first_of_each_task(df):
    """The sort is whole before the first group, and Python is spared millions of calls."""
    return passed(df).limit(3000)


def cogrouped(df):
    pairs = df.groupBy("k").cogroup(df.where("k % 3 > 0").groupBy("k"))
    return pairs.applyInArrow(lambda left, right: pa.concat_tables([left, right]), df.schema)


# Each job's slots, its shuffle partitions and its query.
JOBS = {
    "ten heaps": (2, 2, lambda spark: passed(table(spark, 2_700_000, "id % 2003", 2000))),
    "one large key": (
        2,
        2,
        lambda spark: streamed(table(spark, 1_000_000, "if(id % 10 = 0, id % 997, -1)", 1000)),
    ),
    "distinct keys": (
        2,
        2,
        lambda spark: first_of_each_task(table(spark, 20_000_000, "xxhash64(id)")),
    ),
    "distinct keys in many slots": (
        16,
        16,
        lambda spark: first_of_each_task(table(spark, 12_000_000, "xxhash64(id)", tasks=16)),
    ),
    "2,000 partitions": (2, 2000, lambda spark: passed(table(spark, 6_000_000, "id % 4001", 10))),
    "many slots": (16, 16, lambda spark: passed(table(spark, 1_000_000, "id % 4001", 500, 16))),
    "large rows": (2, 2, lambda spark: passed(table(spark, 150, "xxhash64(id)", 4 << 20))),
    "cogroups": (2, 2, lambda spark: cogrouped(table(spark, 500_000, "id % 1009", 1000))),
    "a sort above": (
        2,
        2,
        lambda spark: (
            passed(table(spark, 200_000, "id % 1009", 500))
            .select("*", F.explode(F.sequence(F.lit(0), F.lit(3))))
            .sortWithinPartitions("text")
            .withColumn("position", F.monotonically_increasing_id())
            .drop("col")
        ),
    ),
    "an aggregate above": (
        2,
        2,
        lambda spark: passed(table(spark, 400_000, "id % 1009", 500)).groupBy("text").count(),
    ),
}


def run(spark, job, folder):
    df = JOBS[job][2](spark).agg(F.count("*"), F.sum(F.hash("*")))
    (totals,) = df.collect()
    if spark.conf.get("spark.bowstring.enabled") == "true":
        assert metrics_of(df, "BowstringHashGroups")["spillSize"] > 0 or job == "2,000 partitions"
        assert metrics_of(df, "BowstringExchange")["chunksWritten"] > 0 or job == "large rows"
        assert arrow_memory() == {"bytes": 0, "allocators": 0}
        assert not temporary_files(folder)
    return tuple(totals)


@pytest.mark.parametrize("job", JOBS)
def test_passes_wherever_stock_spark_does(launch, tmp_path, job):
    if job == "one large key" and SPARK_MINOR < (4, 1):
        pytest.skip("Spark 4.0 sends a group as one batch")
    slots, partitions, _ = JOBS[job]

    def outcome(enabled):
        settings = {
            "spark.bowstring.enabled": enabled,
            "spark.driver.memory": f"{HEAP_MEGABYTES}m",
            "spark.driver.extraJavaOptions": "-XX:MaxDirectMemorySize=128m",
            "spark.local.dir": str(tmp_path / enabled),
            "spark.sql.shuffle.partitions": partitions,
            "spark.sql.adaptive.coalescePartitions.enabled": partitions > slots,
            "spark.unsafe.exceptionOnMemoryLeak": "true",
            # Stock Spark would need three times the memory to merge its spills.
            "spark.unsafe.sorter.spill.read.ahead.enabled": "false",
        }
        # The default collector, since its regions decide how much fits the heap.
        environment = {"JAVA_TOOL_OPTIONS": "-XX:+UseG1GC", "PYTHONPATH": QUICK_WORKERS}
        with closing(launch(environment)) as driver:
            driver.start(start_session, settings, f"local[{slots}]")
            return driver.call(run, job=job, folder=tmp_path / enabled)

    expected = outcome("false")
    assert outcome("true") == expected
