"""Tables that nothing was tuned to, and every API on 100 rows: none may be slower than stock."""

from __future__ import annotations

from collections.abc import Callable

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from benchmarks import udf_queries
from benchmarks.case import Case
from benchmarks.map_functions import arrow_identity, pandas_identity
from benchmarks.suite import Suite
from benchmarks.tables import Tables
from benchmarks.targets import Target, speedup

_ENGINES = ("stock", "bowstring")
_UNTUNED_TABLES = ("nulls", "nested", "maps", "long-text", "large-dictionary", "500-columns")
_MAPS = {"arrow": arrow_identity, "pandas": pandas_identity}
_EVERY_API: dict[str, Callable[[DataFrame], DataFrame]] = {
    **_MAPS,
    "scalar-pandas": udf_queries.scalar_pandas,
    "scalar-arrow": udf_queries.scalar_arrow,
    "scalar-python": udf_queries.scalar_python,
    "grouped-arrow": udf_queries.grouped_arrow,
    "grouped-pandas": udf_queries.grouped_pandas,
    "cogroup": udf_queries.cogrouped_arrow,
    "aggregate": udf_queries.aggregate,
    "window": udf_queries.window,
    "udtf": udf_queries.table_function,
}


def _hundred_rows(spark: SparkSession, tables: Tables) -> DataFrame:
    return tables.read(spark, "100-rows").withColumn("key", F.col("id") % 5)


def _never_slower(description: str, cases: list[Case]) -> Target:
    worst = speedup([f"wide/{case.name}" for case in cases], combine=min)
    return Target(f"{description} against stock, worst case", worst, at_least=1)


_UNTUNED = [
    *(
        Case(f"{table}-{api}", table, transform, engines=_ENGINES)
        for table in _UNTUNED_TABLES
        for api, transform in _MAPS.items()
    ),
    Case("python-udf", "large-groups", udf_queries.scalar_python, engines=_ENGINES),
]
_SMALL = [
    Case(f"100-rows-{api}", _hundred_rows, transform, engines=_ENGINES, reads=("100-rows",))
    for api, transform in _EVERY_API.items()
]

SUITE = Suite(
    "Untuned tables and small inputs",
    [*_UNTUNED, *_SMALL],
    [_never_slower("Untuned tables", _UNTUNED), _never_slower("Every API on 100 rows", _SMALL)],
)
