"""From Parquet files to a function, through the operators that usually lie between."""

from __future__ import annotations

from functools import partial
from typing import Any

import pyarrow.compute as pc
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from benchmarks import actions, formats
from benchmarks.case import Case
from benchmarks.engines import USUAL_ENGINES
from benchmarks.generators import DIMENSION_ROWS
from benchmarks.map_functions import arrow_identity, arrow_rewrite
from benchmarks.suite import Suite
from benchmarks.tables import FIVE_TABLES, Tables
from benchmarks.targets import Target, speedup

# Stock Spark's time goes into rows whatever the function, so it runs only the one that rewrites.
_FUNCTIONS = {
    "rewrite": (arrow_rewrite, actions.consume_nested, USUAL_ENGINES),
    "identity": (arrow_identity, actions.count, ("comet", "sail", "bowstring")),
}


def _key(df: DataFrame) -> Column:
    """Every table starts with a column of integers."""
    return df[df.columns[0]]


def _filtered(spark: SparkSession, tables: Tables, table: str) -> DataFrame:
    df = tables.read(spark, table)
    return df.where(_key(df) % 10 != 3).withColumn("computed", _key(df) * 2 + 1)


def _joined(spark: SparkSession, tables: Tables, table: str) -> DataFrame:
    df, dimension = tables.read(spark, table), tables.read(spark, "dimension")
    return df.join(F.broadcast(dimension), _key(df) % DIMENSION_ROWS == dimension["slot"])


def _with_scalar_udf(df: DataFrame) -> DataFrame:
    # PySpark's overloads describe decorated, annotated functions, which this lambda is not.
    functions: Any = F
    return df.withColumn("next", functions.arrow_udf(lambda key: pc.add(key, 1), "long")(_key(df)))


_STEPS = {"filter": _filtered, "join": _joined}
_BEHIND_A_STEP = [
    Case(
        f"{table}-{step}-{function}",
        partial(source, table=table),
        transform,
        action,
        engines,
        reads=(table, "dimension"),
    )
    for table in FIVE_TABLES
    for step, source in _STEPS.items()
    for function, (transform, action, engines) in _FUNCTIONS.items()
]
_SCALAR = [
    Case(f"{table}-scalar", table, _with_scalar_udf, actions.consume_nested)
    for table in FIVE_TABLES
]
_BY_SPARK = [
    Case(name, partial(formats.read, file_format=name), arrow_rewrite, formats=(name,))
    for name in formats.PARQUET_BY_SPARK
]
_WIDE = Case("500-columns", "500-columns-long", arrow_rewrite)
_FRESH = Case("first-query", "lineitem", arrow_rewrite, is_fresh=True)


def _step_targets(step: str, label: str) -> list[Target]:
    return [
        Target(
            f"Behind {label}, {function}, against {peer.title()}",
            speedup([f"scans/{table}-{step}-{function}" for table in FIVE_TABLES], [peer]),
            at_least,
        )
        for function in _FUNCTIONS
        for peer, at_least in (("comet", 2), ("sail", 0.6))
    ]


def _names(*cases: Case) -> list[str]:
    return [f"scans/{case.name}" for case in cases]


SUITE = Suite(
    [*_BEHIND_A_STEP, *_SCALAR, _WIDE, *_BY_SPARK, _FRESH],
    [
        *_step_targets("filter", "a filter and a computed column"),
        *_step_targets("join", "a broadcast join"),
        Target(
            "A scalar UDF beside other columns, against Sail",
            speedup(_names(*_SCALAR), ["sail"]),
            at_least=1,
        ),
        Target("500 columns against stock", speedup(_names(_WIDE)), at_least=3),
        Target("Files that Spark wrote, against Comet", speedup(_names(*_BY_SPARK), ["comet"])),
        Target("… against Sail", speedup(_names(*_BY_SPARK), ["sail"])),
        Target("A new application's first query against stock", speedup(_names(_FRESH)), 1),
    ],
)
