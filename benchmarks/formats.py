"""Copies of the mixed table that Spark itself writes."""

from __future__ import annotations

from pyspark.sql import DataFrame, SparkSession, is_remote

from benchmarks import DATA
from benchmarks.tables import Tables

FORMATS = ("orc", "iceberg", "delta")
# The codec and the number of files.
PARQUET_BY_SPARK = {
    "spark-snappy": ("snappy", 8),
    "spark-zstd": ("zstd", 8),
    "spark-1000-files": ("snappy", 1000),
}

CONNECTOR_SETTINGS = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.catalog.iceberg": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.iceberg.type": "hadoop",
    "spark.sql.catalog.iceberg.warehouse": str(DATA),
}


def is_written(tables: Tables, file_format: str) -> bool:
    return (tables.folder / f"{file_format}.written").exists()


def write(spark: SparkSession, tables: Tables, file_format: str) -> None:
    source, path = tables.read(spark, "mixed"), str(tables.folder / file_format)
    if file_format == "iceberg":
        # Snappy, as in the other tables, rather than Iceberg's default.
        writer = source.writeTo(_iceberg_name(tables))
        writer.tableProperty("write.parquet.compression-codec", "snappy").createOrReplace()
    elif file_format in PARQUET_BY_SPARK:
        codec, files = PARQUET_BY_SPARK[file_format]
        in_order = source.repartitionByRange(files, "id").sortWithinPartitions("id")
        in_order.write.parquet(path, mode="overwrite", compression=codec)
    else:
        source.write.save(path, file_format, mode="overwrite", compression="snappy")
    (tables.folder / f"{file_format}.written").touch()


def read(spark: SparkSession, tables: Tables, file_format: str) -> DataFrame:
    # Sail has no Hadoop catalog, and reads the same table by its path.
    if file_format == "iceberg" and not is_remote():
        return spark.table(_iceberg_name(tables))
    reader = "parquet" if file_format in PARQUET_BY_SPARK else file_format
    return spark.read.load(str(tables.folder / file_format), reader)


def _iceberg_name(tables: Tables) -> str:
    return f"iceberg.`{tables.folder.name}`.iceberg"
