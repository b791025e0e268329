"""Fits a trend to each sensor's readings, and forecasts the next day, with `applyInPandas`.

Run it with `python examples/time_series.py`.
"""

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame, SparkSession

import bowstring

DAYS = 60


def build_input(spark: SparkSession, rows: int = 60_000) -> DataFrame:
    """A reading a day for each sensor. Sensor n drifts by n % 5 a day, under a weekly cycle."""
    days = spark.range(rows).selectExpr(f"id DIV {DAYS} AS sensor", f"int(id % {DAYS}) AS day")
    return days.selectExpr(
        "sensor",
        "timestamp_ntz'2025-01-01 00:00:00' + make_dt_interval(day) AS time",
        "100 + sensor % 5 * day + sin(day * 2 * pi() / 7) AS value",
    )


def query(readings: DataFrame) -> DataFrame:
    def forecast(series: pd.DataFrame) -> pd.DataFrame:
        times, values = series["time"].to_numpy(), series["value"].to_numpy()
        order = times.argsort()
        days = (times[order] - times.max()) / np.timedelta64(1, "D")
        slope, level = np.polyfit(days, values[order], deg=1)
        sensor = series["sensor"].iat[0]
        return pd.DataFrame({"sensor": [sensor], "trend": [slope], "forecast": [level + slope]})

    schema = "sensor long, trend double, forecast double"
    return readings.groupBy("sensor").applyInPandas(forecast, schema)


def main() -> None:
    spark = bowstring.configure(SparkSession.builder.appName("time series")).getOrCreate()
    query(build_input(spark)).orderBy("sensor").show(5)


if __name__ == "__main__":
    main()
