"""Runs a query with the plugin off and on, compares the two, and asserts the plan."""

import os
import sys
from contextlib import contextmanager

import pyspark
from pyspark.sql import SparkSession

import bowstring

SPARK_MINOR = tuple(int(part) for part in pyspark.__version__.split(".")[:2])

os.environ["PYSPARK_PYTHON"] = sys.executable
os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")


def start_session(settings=None, master="local[2]"):
    builder = (
        SparkSession.builder.master(master)
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.driver.memory", "2g")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.bowstring.strict", "true")
        .config(map=settings or {})
    )
    return bowstring.configure(builder).getOrCreate()


@contextmanager
def settings(spark, values):
    before = {key: spark.conf.get(key, None) for key in values}
    try:
        for key, value in values.items():
            spark.conf.set(key, value)
        yield
    finally:
        for key, value in before.items():
            if value is None:
                spark.conf.unset(key)
            else:
                spark.conf.set(key, value)


def plugin_off(spark):
    return settings(spark, {"spark.bowstring.enabled": "false"})


def plan_of(df):
    """The plan that ran, or will run: under AQE, without the initial plan."""
    return df._jdf.queryExecution().executedPlan().toString().split("== Initial Plan ==")[0]


def assert_same(spark, query, node="Bowstring", ordered=True):
    """Asserts that `query()` collects the same rows off and on, and that `node` ran.

    Rows are compared by their repr, which tells NaN, -0.0 and types apart. Returns the rows.
    """
    with plugin_off(spark):
        stock = query()
        expected = stock.collect()
        assert "Bowstring" not in plan_of(stock)
    accelerated = query()
    actual = accelerated.collect()
    assert node in plan_of(accelerated), plan_of(accelerated)
    assert accelerated.schema == stock.schema
    arrange = list if ordered else sorted
    assert arrange(map(repr, actual)) == arrange(map(repr, expected))
    return actual
