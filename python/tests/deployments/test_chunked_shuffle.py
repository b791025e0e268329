"""Column chunks in Spark's shuffle, between two executors."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from deployment_probes import temporary_files, wait_until
from deployment_queries import numbers
from driver_process import end, spawn
from pyspark import TaskContext
from pyspark.sql import functions as F
from spark_submit import free_port, is_listening, on_local_cluster, spark_home

from harness import (
    assert_same,
    metrics_of,
    nodes_of,
    plan_of,
    settings,
    shuffle_status,
    since,
)

pytestmark = pytest.mark.slow

EXCHANGE, HASHED = "BowstringExchange", "BowstringHashGroups"
ROWS, MAP_TASKS, PARTITIONS = 400_000, 4, 8
SPILLING = {"spark.bowstring.columnarGroups.maxRowsInMemory": "10000"}
UNCOALESCED = {"spark.sql.adaptive.coalescePartitions.enabled": "false"}


@pytest.fixture(scope="module")
def local_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("local")


@pytest.fixture(scope="module", params=["encryption", "shuffle service"])
def deployment(request):
    return request.param


@pytest.fixture(scope="module")
def spark(launch, tmp_path_factory, deployment, local_folder):
    configuration = {
        "spark.cores.max": 2,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.local.dir": local_folder,
        "spark.sql.shuffle.partitions": PARTITIONS,
        "spark.sql.classic.shuffleDependency.fileCleanup.enabled": "false",
        # Both executors are on one host, and would otherwise read each other's files.
        "spark.shuffle.readHostLocalDisk": "false",
        "spark.shuffle.io.maxRetries": 0,
        "spark.io.encryption.enabled": deployment == "encryption",
    }
    with ExitStack() as running:
        if deployment == "shuffle service":
            # The workers of a local cluster never start one.
            folder, port = tmp_path_factory.mktemp("service"), free_port()
            home = {
                **spark_home(folder),
                "SPARK_SHUFFLE_OPTS": f"-Dspark.shuffle.service.port={port}",
            }
            command = [folder / "bin/spark-class", "org.apache.spark.deploy.ExternalShuffleService"]
            running.callback(end, spawn(command, folder / "service.log", home))
            wait_until(lambda: is_listening(port))
            configuration["spark.shuffle.service.enabled"] = "true"
            configuration["spark.shuffle.service.port"] = port
        home = tmp_path_factory.mktemp("home")
        driver = on_local_cluster(launch, home, configuration, executors=2)
        yield running.enter_context(closing(driver))


def table(spark):
    """Each map task is large enough for chunks."""
    return numbers(spark, ROWS, MAP_TASKS).withColumn("part", F.expr("nullif(id % 101, 7)"))


def digests(df):
    """Blocks from other executors arrive in any order, so this keeps only that within a task."""

    def digest(key, group):
        by_task = group.take(pc.sort_indices(pc.divide(group["id"], ROWS // MAP_TASKS)))
        ids = by_task["id"].to_numpy()
        in_order = (ids[1:] > ids[:-1]).all()
        text = pc.sum(pc.binary_length(group["text"]))
        return pa.table({"seen": [f"{key} {len(ids)} {ids.sum()} {in_order} {text}"]})

    return df.groupBy("part").applyInArrow(digest, "seen string")


def off_and_on(spark, query):
    """The frames that ran. Without the radix sort, null keys move no rows."""
    frames = []
    with settings(spark, {"spark.sql.sort.enableRadixSort": "false"}):
        assert_same(spark, lambda: frames.append(query()) or frames[-1], HASHED, ordered=False)
    assert metrics_of(frames[1], EXCHANGE)["chunksWritten"] > 0
    return frames


@pytest.mark.parametrize("adaptive", ["true", "false"])
def test_metrics_count_rows(spark, adaptive):
    with settings(spark, {"spark.sql.adaptive.enabled": adaptive}):
        stock, ours = off_and_on(spark, lambda: digests(table(spark)))
    expected, actual = metrics_of(stock, "Exchange"), metrics_of(ours, EXCHANGE)
    assert expected.keys() <= actual.keys()
    for name in ("dataSize", "shuffleRecordsWritten", "recordsRead", "numPartitions"):
        assert actual[name] == expected[name], name
    assert actual["remoteBytesRead"] > 0
    assert actual["remoteBytesRead"] + actual["localBytesRead"] == actual["shuffleBytesWritten"]
    assert actual["shuffleBytesWritten"] < expected["shuffleBytesWritten"]


def test_partitions_are_coalesced(spark):
    sizes = {
        "spark.sql.shuffle.partitions": "64",
        "spark.sql.adaptive.advisoryPartitionSizeInBytes": "1m",
    }
    with settings(spark, sizes):
        frames = off_and_on(spark, lambda: digests(table(spark)))
    stock, ours = (metrics_of(df, "AQEShuffleRead")["numPartitions"] for df in frames)
    assert 1 < ours < 64
    assert abs(ours - stock) <= 1


@pytest.mark.parametrize("adaptive", ["true", "false"])
def test_an_exchange_is_reused(spark, adaptive):
    def query():
        shared = table(spark).repartition("part")
        sums = shared.groupBy("part").agg(F.sum(F.hash("id", "text")).cast("string").alias("seen"))
        return digests(shared).union(sums.select("seen"))

    with settings(spark, {"spark.sql.adaptive.enabled": adaptive}):
        for df in off_and_on(spark, query):
            assert "ReusedExchange" in plan_of(df)


def test_spills_are_encrypted_and_removed(spark, deployment, local_folder):
    def is_readable(group):
        spills = list(local_folder.rglob("temp_local_*"))
        found = any(b"plain-text" in file.read_bytes() for file in spills)
        return pa.table({"spills": [len(spills)], "found": [found]})

    # One task, whose first groups are read while its last still lie in files.
    with settings(spark, {**SPILLING, "spark.sql.shuffle.partitions": "1"}):
        source = table(spark).withColumn("text", F.expr("concat('plain-text', repeat(id, 20))"))
        df = source.groupBy("part").applyInArrow(is_readable, "spills long, found boolean")
        (first,) = df.limit(1).collect()
    assert first.spills > 0
    assert first.found == (deployment != "encryption")
    assert not temporary_files(local_folder)


def test_a_cancelled_query_leaves_no_spills(spark, local_folder, tmp_path):
    def wait(group):
        (tmp_path / "running").touch()
        time.sleep(600)

    def run():
        spark.sparkContext.setJobGroup("doomed", "never ends", interruptOnCancel=True)
        table(spark).groupBy("part").applyInArrow(wait, "id long").collect()

    with settings(spark, SPILLING), ThreadPoolExecutor(1) as pool:
        job = pool.submit(run)
        wait_until(lambda: job.done() or (tmp_path / "running").exists())
        spark.sparkContext.cancelJobGroup("doomed")
        with pytest.raises(Exception, match="SPARK_JOB_CANCELLED"):
            job.result()
    wait_until(lambda: not temporary_files(local_folder))


def own_executor():
    executor = psutil.Process().parent().parent()
    if "org.apache.spark.executor.CoarseGrainedExecutorBackend" not in executor.cmdline():
        raise RuntimeError(f"The daemon's parent is not an executor: {executor}")
    return executor


def losing_an_executor(spark, folder, when_run_again):
    """Counts rows by map task and `version`. A late reducer kills an executor with map outputs."""

    def produce(batches):
        rows = pa.Table.from_batches(batches)
        task = TaskContext.get().partitionId()
        is_repeat = any(folder.glob(f"map-{task}-*"))
        (folder / f"map-{task}-{own_executor().pid}-{os.urandom(4).hex()}").touch()
        yield from (when_run_again(rows) if is_repeat else rows).to_batches(777 + is_repeat)

    def consume(group):
        executor = own_executor()
        is_late = TaskContext.get().partitionId() >= PARTITIONS - 2
        if is_late and any(folder.glob(f"map-*-{executor.pid}-*")):
            with suppress(FileExistsError):
                (folder / "killed").touch(exist_ok=False)
                executor.kill()
                time.sleep(60)
        return group

    source = table(spark).withColumns({"task": F.spark_partition_id(), "version": F.lit(0)})
    groups = source.mapInArrow(produce, source.schema).groupBy("part")
    df = groups.applyInArrow(consume, source.schema).groupBy("task", "version").count()
    with settings(spark, UNCOALESCED):
        rows = sorted(df.collect())
    assert (folder / "killed").exists()
    assert metrics_of(df, EXCHANGE)["chunksWritten"] > 0
    assert [(row.task, row["count"]) for row in rows] == [
        (task, ROWS // MAP_TASKS) for task in range(MAP_TASKS)
    ]
    return df, {row.version for row in rows}


def backwards(rows):
    return rows.take(pa.array(range(len(rows))[::-1]))


def next_version(rows):
    return rows.set_column(
        rows.num_columns - 1, rows.field(-1), pc.add(rows["version"], pa.scalar(1, pa.int32()))
    )


def test_a_lost_executor(spark, deployment, tmp_path):
    losing_an_executor(spark, tmp_path, backwards)
    ran_again = len(list(tmp_path.glob("map-*"))) > MAP_TASKS
    assert ran_again == (deployment != "shuffle service")


@since(4, 1)
@pytest.mark.parametrize("deployment", ["encryption"], indirect=True)
@pytest.mark.parametrize("change", [backwards, next_version])
def test_the_checksum_notices_only_other_rows(spark, deployment, tmp_path, change):
    full_retry = "spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch"
    with settings(spark, {full_retry: "true"}):
        df, versions = losing_an_executor(spark, tmp_path, change)
    assert len(list(tmp_path.glob("map-*"))) > MAP_TASKS
    mismatches = shuffle_status(nodes_of(df, EXCHANGE)[0]).checksumMismatchIndices()
    assert mismatches.nonEmpty() == (1 in versions) == (change.__name__ == "next_version")
