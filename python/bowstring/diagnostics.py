"""Tells which Python operators of a query are accelerated."""

from __future__ import annotations

import io
from contextlib import redirect_stdout
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_PROVIDERS = "spark.sql.extendedExplainProviders"
_EXPLAINER = "io.bowstring.plan.Explainer"
_HEADING = "== Extended Information (Bowstring) ==\n"
_NOT_LOADED = (
    "Nothing is accelerated: Spark runs without Bowstring's plugin, or on a version that it does"
    " not support. Start the session with bowstring.configure(builder), or add the jar and set"
    " spark.plugins=io.bowstring.BowstringPlugin where Spark starts."
)


def explain(df: DataFrame) -> None:
    """Prints a line for each Python operator: accelerated, or why not and what to change."""
    print(_verdicts(df))


def is_loaded(spark: SparkSession) -> bool:
    return "io.bowstring." in (spark.conf.get("spark.sql.extensions", None) or "")


def _verdicts(df: DataFrame) -> str:
    conf = df.sparkSession.conf
    if not is_loaded(df.sparkSession):
        return _NOT_LOADED
    # Spark's extended explain is the one way into the plan that a Connect client has too.
    before = conf.get(_PROVIDERS, None)
    conf.set(_PROVIDERS, _EXPLAINER)
    try:
        with redirect_stdout(io.StringIO()) as printed:
            df.explain()
    finally:
        if before is None:
            conf.unset(_PROVIDERS)
        else:
            conf.set(_PROVIDERS, before)
    return printed.getvalue().rpartition(_HEADING)[2].strip()
