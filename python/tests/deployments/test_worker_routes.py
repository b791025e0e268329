"""However Spark starts its workers, results are the same, and a metric names the route."""

import os
from pathlib import Path

import pyarrow as pa
import pytest
from deployment_probes import SEGMENT, mappings, native_bytes, route_of, source_of, wait_until
from deployment_queries import BATCH_ROWS, OPERATORS, as_seen, numbers, passed_through, sorted_rows

from harness import SPARK_MINOR, assert_same, plugin_off, start_session

UNIX_SOCKETS = {"spark.python.unix.domain.socket.enabled": "true"}
PIPELINED = {"spark.python.udf.pipelined.enabled": "true"}
OWN_WORKER = {"spark.python.worker.module": "pyspark_own_worker"}
NO_DAEMON = {"spark.python.use.daemon": "false"}
ARROW_CACHE = "org.apache.spark.sql.execution.columnar.ArrowCachedBatchSerializer"

OWN_MODULES = {
    "pyspark_own_worker": "from pyspark.worker import main",
    "pyspark_own_daemon": "from pyspark.daemon import manager\nmanager()",
}


def since(*minor):
    return pytest.mark.skipif(minor > SPARK_MINOR, reason="This Spark has no such setting")


def route(name, configuration, expected, *marks):
    return pytest.param(configuration, expected, id=name, marks=marks)


@pytest.fixture(scope="module")
def driver(launch):
    driver = launch()
    for name, source in OWN_MODULES.items():
        (driver.folder / f"{name}.py").write_text(source)
    # The first session's settings become the JVM's, so it has only those that all share.
    shared = {BATCH_ROWS: "1000", "spark.executorEnv.PYTHONPATH": str(driver.folder)}
    if SPARK_MINOR >= (4, 3):
        shared["spark.sql.cache.serializer"] = ARROW_CACHE
    return driver.start(start_session, shared)


@pytest.fixture(scope="module")
def stock_results(driver):
    def run(spark):
        with plugin_off(spark):
            return [sorted_rows(operator(numbers(spark))) for operator in OPERATORS]

    return driver.start(start_session).call(run)


@pytest.fixture
def configuration():
    return {}


@pytest.fixture
def spark(driver, configuration):
    return driver.start(start_session, configuration, "local[1]")


@pytest.mark.parametrize(
    ("configuration", "expected"),
    [
        route("sharing off", {"spark.bowstring.sharedMemory.enabled": "false"}, "socket"),
        route("own daemon", {"spark.python.daemon.module": "pyspark_own_daemon"}, "socket"),
        route("own worker", OWN_WORKER, "socket"),
        route("memory cap", {"spark.executor.pyspark.memory": "8g"}, "socket"),
        route("no daemon", NO_DAEMON, "shared memory"),
        route("no reuse", {"spark.python.worker.reuse": "false"}, "shared memory"),
        route("unix", UNIX_SOCKETS, "shared memory", since(4, 1)),
        route(
            "unix, no daemon",
            {**UNIX_SOCKETS, **NO_DAEMON},
            "shared memory",
            since(4, 1),
            pytest.mark.slow,
        ),
        route("pipelined", PIPELINED, "shared memory", since(4, 3)),
        route("pipelined, unix", {**PIPELINED, **UNIX_SOCKETS}, "shared memory", since(4, 3)),
        route("pipelined, own worker", {**PIPELINED, **OWN_WORKER}, "socket", since(4, 3)),
    ],
)
def test_same_results_by_the_expected_route(stock_results, spark, expected):
    def fail(batches):
        yield next(batches)
        raise ValueError("the function's own error")

    source = numbers(spark)
    for operator, stock in zip(OPERATORS, stock_results):
        df = operator(source)
        assert sorted_rows(df) == stock
        assert route_of(df) == expected
    # Far more than a socket's buffers hold, and an end before the input's.
    assert passed_through(numbers(spark, 1 << 40)).offset(300_000).first().id == 300_000
    with pytest.raises(Exception, match="the function's own error"):
        source.mapInArrow(fail, source.schema).collect()
    assert native_bytes(spark) == 0


@since(4, 3)
def test_arrow_cache_is_read_as_columns(spark):
    cached = (
        numbers(spark).selectExpr("*", "array(text, null) a", "timestamp_seconds(id) t").cache()
    )
    for operator in (as_seen, *OPERATORS):
        assert_same(spark, lambda operator=operator: operator(cached), ordered=False)
    df = passed_through(cached)
    assert sorted_rows(df) == sorted_rows(cached)
    assert source_of(df).startswith("Scan In-memory") or source_of(df) == "InMemoryTableScan"
    assert route_of(df) == "shared memory"
    assert sorted_rows(passed_through(cached).cache()) == sorted_rows(cached)


def test_an_idle_worker_gives_its_segment_back(spark):
    def count_rows(batches):
        yield pa.record_batch({"pid": [os.getpid()], "rows": [sum(map(len, batches))]})

    def run():
        df = numbers(spark).mapInArrow(count_rows, "pid long, rows long")
        (row,) = df.collect()
        assert route_of(df) == "shared memory"
        return row

    first = run()
    wait_until(lambda: sum(mappings(SEGMENT).values()) == 0)
    links = [os.readlink(link) for link in Path(f"/proc/{first.pid}/fd").iterdir()]
    assert not [link for link in links if SEGMENT in link]
    assert run() == first
