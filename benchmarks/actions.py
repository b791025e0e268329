"""The ways to run a query to its end. An action is the part that is timed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, is_remote
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, DecimalType, MapType, StructField, StructType

_NESTED = (ArrayType, MapType, StructType)


@dataclass(frozen=True)
class Outcome:
    # Called after the clock has stopped. Engines must agree on it.
    answer: Callable[[], object] = lambda: None
    # The frame whose plan ran, where the action has one.
    executed: DataFrame | None = None


Action = Callable[[DataFrame], Outcome]


def count(df: DataFrame) -> Outcome:
    """Python gets and returns every column, but Spark reads none of the result."""
    return _aggregate(df, F.count("*"))


def consume(df: DataFrame) -> Outcome:
    """Spark reads every value of the result, into a checksum."""
    return _aggregate(df, F.count("*"), _checksum(df.schema))


def consume_nested(df: DataFrame) -> Outcome:
    """As `consume`. Sail cannot hash nested values, so it has only to count them.

    The answer is therefore that of the flat columns. The sample compares the rest among the JVMs.
    """
    nested = [field for field in df.schema if isinstance(field.dataType, _NESTED)]
    flat = [field for field in df.schema if field not in nested]
    reads = [F.count(each.name) if is_remote() else _checksum([each]) for each in nested]
    executed = df.agg(F.count("*"), _checksum(flat), *reads)
    (row,) = executed.collect()
    return Outcome(lambda: list(row)[:2], executed)


def discard(df: DataFrame) -> Outcome:
    """Produces every row in order, so that the optimizer cannot drop a sort."""
    df.write.format("noop").mode("overwrite").save()
    return Outcome()


def is_flat(df: DataFrame) -> bool:
    return not any(isinstance(field.dataType, _NESTED) for field in df.schema)


def _aggregate(df: DataFrame, *aggregates: Column) -> Outcome:
    executed = df.agg(*aggregates)
    (row,) = executed.collect()
    return Outcome(lambda: list(row), executed)


def _checksum(fields: Iterable[StructField]) -> Column:
    return F.sum(F.hash(*map(_hashable, fields)))


def _hashable(field: StructField) -> Column:
    column = F.col(field.name)
    if is_remote() and isinstance(field.dataType, DecimalType):
        # Spark hashes a short decimal as its unscaled long, and Sail does not.
        return (column * F.lit(10**field.dataType.scale)).cast("long")
    return F.map_entries(column) if isinstance(field.dataType, MapType) else column
