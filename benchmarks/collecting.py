"""Actions that bring a whole table to the driver, in the way that a user of each engine would."""

from __future__ import annotations

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame

import bowstring
from benchmarks.actions import Outcome

# A prime, so that the sample meets every position in a batch.
_SAMPLE_STEP = 101


def to_arrow(df: DataFrame) -> Outcome:
    table = bowstring.to_arrow(df) if _has_bowstring(df) else df.toArrow()
    sampled = np.arange(0, len(table), _SAMPLE_STEP)
    return Outcome(lambda: [str(table.schema), len(table), _hash(table.take(sampled).to_pandas())])


def to_pandas(df: DataFrame) -> Outcome:
    frame = bowstring.to_pandas(df) if _has_bowstring(df) else df.toPandas()
    return Outcome(lambda: [str(frame.dtypes), len(frame), _hash(frame.iloc[::_SAMPLE_STEP])])


def _has_bowstring(df: DataFrame) -> bool:
    return df.sparkSession.conf.get("spark.bowstring.enabled", "false") == "true"


def _hash(sample: pd.DataFrame) -> int:
    """As text, since nested cells have no hash of their own."""
    return int(pd.util.hash_pandas_object(sample.astype(str)).sum())
