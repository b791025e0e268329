"""Scores embeddings with a scikit-learn model in a pandas UDF.

Run it with `python examples/batch_inference.py`.
"""

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import pandas_udf
from sklearn.linear_model import LogisticRegression

import bowstring

DIMENSIONS = 128


def build_input(spark: SparkSession, rows: int = 50_000) -> DataFrame:
    """Embeddings that are noise around -0.1 for class 0, and around 0.1 for class 1."""
    noise = f"xxhash64(id, i) / {2.0**63}D"
    embedding = f"transform(sequence(1, {DIMENSIONS}), i -> float({noise} + (id % 2 - 0.5) / 5))"
    return spark.range(rows).selectExpr("id", "id % 2 AS label", f"{embedding} AS embedding")


def train() -> LogisticRegression:
    labels = np.arange(2000) % 2
    noise = np.random.default_rng(0).uniform(-1, 1, (len(labels), DIMENSIONS))
    return LogisticRegression().fit(noise + (labels[:, None] - 0.5) / 5, labels)


def query(embeddings: DataFrame) -> DataFrame:
    model = train()

    def probability(batch: pd.Series) -> pd.Series:
        return pd.Series(model.predict_proba(np.stack(batch.to_numpy()))[:, 1])

    score = pandas_udf(probability, "double")  # type: ignore[call-overload]
    return embeddings.select("id", "label", score("embedding").alias("probability"))


def main() -> None:
    spark = bowstring.configure(SparkSession.builder.appName("batch inference")).getOrCreate()
    scores = query(build_input(spark))
    scores.groupBy("label").agg(F.avg("probability")).orderBy("label").show()


if __name__ == "__main__":
    main()
