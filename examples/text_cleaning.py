"""Cleans product reviews with Polars' string functions.

Run it with `python examples/text_cleaning.py`.
"""

import polars as pl
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import bowstring

TEMPLATES = (
    "  <p>GREAT value, order #%d arrived <b>early</b>!</p> ",
    "Broke after %d days...   see https://example.com/photos for more",
    "Très bien!!! Écrivez à client%d@example.com",
    "<br/> <img id='%d'> ",
)


def build_input(spark: SparkSession, rows: int = 200_000) -> DataFrame:
    template = F.array(*map(F.lit, TEMPLATES))[(F.col("id") % len(TEMPLATES)).cast("int")]
    return spark.range(rows).select("id", F.printf(template, "id").alias("review"))


def query(reviews: DataFrame) -> DataFrame:
    def clean(batch: pl.LazyFrame) -> pl.LazyFrame:
        text = (
            pl.col("review")
            .str.replace_all(r"<[^>]*>|https?://\S+|\S+@\S+", " ")
            .str.to_lowercase()
            .str.replace_all(r"[^\w]+", " ")
            .str.strip_chars()
        )
        return (
            batch.select("id", text=text)
            .filter(pl.col("text") != "")
            .with_columns(words=pl.col("text").str.count_matches(" ", literal=True) + 1)
        )

    schema = "id long, text string, words int"
    return bowstring.map_in_polars(reviews, clean, schema, columns=["id", "review"], lazy=True)


def main() -> None:
    spark = bowstring.configure(SparkSession.builder.appName("text cleaning")).getOrCreate()
    query(build_input(spark)).show(6, truncate=False)


if __name__ == "__main__":
    main()
