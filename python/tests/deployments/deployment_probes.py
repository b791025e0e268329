"""Looks at what a query did, and at what the application's processes hold afterwards."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from deployment_queries import numbers, passed_through, sorted_rows

from harness import arrow_memory, children_of, eventually, nodes_of

SEGMENT = "memfd:bowstring"


def source_of(df):
    """The name of the node that feeds the lowest Bowstring node of `df`."""
    *_, node = nodes_of(df)
    (source,) = children_of(node)
    while source.nodeName().endswith("QueryStage") or source.nodeName() == "AQEShuffleRead":
        (source,) = children_of(source)
    return source.nodeName().strip()


def metric(node, name):
    return max(node.metrics().apply(name).value(), 0)


def route_of(df):
    """How the batches of a query that has run reached Python and came back."""
    (node,) = nodes_of(df)
    assert metric(node, "batchesSent") > 0
    if metric(node, "sharedMemoryBytes") > 0:
        return "shared memory"
    assert metric(node, "socketBytes") > 0
    return "socket"


def native_bytes(spark):
    """The most that Arrow has allocated in any executor that answers."""
    if not spark.sparkContext.master.startswith(("local-cluster", "spark:")):
        return arrow_memory()["bytes"]
    allocator = "reflect('org.apache.spark.sql.util.ArrowUtils', 'rootAllocator')"
    tasks = spark.range(0, 4, 1, 4).selectExpr(allocator).collect()
    return max(int(re.search(r" \d+/(\d+)/", text).group(1)) for (text,) in tasks)


def mappings(name):
    """For the JVMs and for the workers below this process: how many mappings have `name`."""
    counts = Counter()
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
            kind = "jvm" if process.name() == "java" else "worker"
            counts[kind] += Path(f"/proc/{process.pid}/maps").read_text().count(name)
    return counts


def wait_until(condition, seconds=60):
    assert eventually(condition, seconds), f"Still false after {seconds} s"


def assert_healthy(spark):
    """Asserts that the next query works, and that the executors hold nothing of earlier ones."""
    source = numbers(spark, partitions=2)
    df = passed_through(source)
    assert sorted_rows(df) == sorted_rows(source)
    assert route_of(df) == "shared memory"
    wait_until(lambda: mappings(SEGMENT)["jvm"] == 0)
    wait_until(lambda: native_bytes(spark) == 0)
    assert sum(mappings("/dev/shm/").values()) == 0
    assert not list(Path("/dev/shm").glob("*bowstring*"))


def temporary_files(folder):
    """The spill files beneath a local directory of Spark's."""
    return list(folder.rglob("temp_local_*"))
