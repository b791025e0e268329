"""Bringing a whole table to the driver."""

from __future__ import annotations

import pandas as pd
from pyspark.sql import DataFrame

import bowstring
from benchmarks.actions import Outcome
from benchmarks.case import Case
from benchmarks.suite import Suite
from benchmarks.targets import against_faster_peer


def _to_arrow(df: DataFrame) -> Outcome:
    table = bowstring.to_arrow(df) if _has_bowstring(df) else df.toArrow()
    return Outcome(lambda: [str(table.schema), _fingerprint(table.to_pandas())])


def _to_pandas(df: DataFrame) -> Outcome:
    frame = bowstring.to_pandas(df) if _has_bowstring(df) else df.toPandas()
    return Outcome(lambda: [str(frame.dtypes), _fingerprint(frame)])


def _has_bowstring(df: DataFrame) -> bool:
    return df.sparkSession.conf.get("spark.bowstring.enabled", "false") == "true"


def _fingerprint(frame: pd.DataFrame) -> list[int]:
    """The length, and a hash of every 101st row with its position. Hashing all takes seconds."""
    return [len(frame), int(pd.util.hash_pandas_object(frame.iloc[::101]).sum())]


SUITE = Suite(
    "Collect",
    [
        Case("to-arrow", "mixed", action=_to_arrow, least_runs=3),
        Case("to-pandas", "numeric", action=_to_pandas, least_runs=3),
    ],
    [
        against_faster_peer("`to_arrow`", ["collect/to-arrow"], 2),
        against_faster_peer("`to_pandas`", ["collect/to-pandas"], 2),
    ],
)
