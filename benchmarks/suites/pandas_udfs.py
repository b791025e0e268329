"""Queries in which conversion between Arrow and pandas dominates."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from benchmarks import actions
from benchmarks.case import Case
from benchmarks.map_functions import pandas_identity
from benchmarks.suite import Suite
from benchmarks.tables import FIVE_TABLES
from benchmarks.targets import against_fastest_peer


def _halve_embeddings(df: DataFrame) -> DataFrame:
    def halve(cells: pd.Series) -> pd.Series:
        return pd.Series(list(np.stack(cells) / 2))

    functions: Any = F
    return df.withColumn("embedding", functions.pandas_udf(halve, "array<float>")("embedding"))


SUITE = Suite(
    [
        *(Case(table, table, pandas_identity, actions.count) for table in FIVE_TABLES),
        Case("embeddings-udf", "embeddings", _halve_embeddings),
    ],
    [
        against_fastest_peer("Identity `mapInPandas`", [f"pandas/{t}" for t in FIVE_TABLES], 2),
        against_fastest_peer("`mapInPandas` on `array<float>`", ["pandas/embeddings"], 3),
        against_fastest_peer("`pandas_udf` returning `array<float>`", ["pandas/embeddings-udf"], 3),
    ],
)
