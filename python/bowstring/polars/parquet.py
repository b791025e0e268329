"""Hands frames between Spark and Polars through Parquet, without passing the driver's memory."""

from __future__ import annotations

import os
import re
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

import polars as pl
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession

from bowstring.collect.schemas import arrow_schema_of, require_data_frame, type_name
from bowstring.polars.locations import Location
from bowstring.polars.schemas import cast_lazily, require_distinct, spark_schema_of
from bowstring.polars.storage import StorageOptions, hadoop_settings, options_for

_TIMESTAMP_TYPE = "spark.sql.parquet.outputTimestampType"


def to_lazy_frame(
    df: DataFrame,
    uri: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    storage_options: Mapping[str, str] | None = None,
) -> pl.LazyFrame:
    """Writes `df` to the directory `uri`, and scans its part files in the order of `df`.

    `storage_options`, if given, replace the ones derived from Spark's Hadoop settings.
    """
    require_data_frame(df)
    require_distinct(df.columns)
    spark = df.sparkSession
    location = Location.parse(uri)
    options = _options(spark, location, storage_options)
    schema = arrow_schema_of(df.schema, spark)
    existing = _existing_files(spark, location, overwrite=overwrite)
    # Spark would empty the directory first, and then fail to read it.
    if existing and not set(existing).isdisjoint(df.inputFiles()):
        raise ValueError(f"Cannot overwrite {location.for_spark_writer}: the frame reads from it")

    with _standard_timestamps(spark):
        df.write.parquet(location.for_spark_writer, mode="overwrite" if overwrite else "error")
    names = [file.rpartition("/")[2] for file in _files_at(spark, location) or []]
    frame = scan_parts(location, names, options)
    with options.redacting_errors():
        return cast_lazily(frame, schema)


def from_lazy_frame(
    spark: SparkSession,
    frame: pl.LazyFrame,
    uri: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    storage_options: Mapping[str, str] | None = None,
) -> DataFrame:
    """Streams `frame` to the single Parquet file `uri`, and returns Spark's scan of it.

    `storage_options`, if given, replace the ones derived from Spark's Hadoop settings.
    """
    if not isinstance(frame, pl.LazyFrame):
        raise TypeError(f"frame must be a Polars LazyFrame, not {type_name(frame)}")
    location = Location.parse(uri)
    if location.path.rpartition("/")[2].startswith(("_", ".")):
        raise ValueError(f"Spark skips files named like {location.for_spark_writer}: it is hidden")
    options = _options(spark, location, storage_options)
    schema = spark_schema_of(frame.collect_schema())
    existing = _existing_files(spark, location, overwrite=overwrite)
    if existing is not None and not _is_one_file(location, existing):
        raise IsADirectoryError(f"{location.for_spark_writer} is a directory. Name a file.")

    sink(cast_lazily(frame, arrow_schema_of(schema, spark)), location, options)
    if existing:
        spark.catalog.refreshByPath(location.for_spark_writer)
    return spark.read.schema(schema).parquet(location.for_spark_reader)


def scan_parts(directory: Location, names: list[str], options: StorageOptions) -> pl.LazyFrame:
    # The numbers in a part's name outgrow their padding at 100,000 tasks or 1,000 files a task.
    ordered = sorted(names, key=lambda name: re.sub(r"\d+", lambda run: run[0].zfill(20), name))
    return pl.scan_parquet(
        [f"{directory.for_polars}/{name}" for name in ordered],
        glob=False,
        hive_partitioning=False,
        **options.as_arguments(),
    )


def sink(frame: pl.LazyFrame, file: Location, options: StorageOptions) -> None:
    """The file appears whole or not at all, so `frame` may read the one that it replaces."""
    if not file.is_local:  # An object store shows an upload only once it is complete.
        with options.redacting_errors():
            frame.sink_parquet(file.for_polars, **options.as_arguments())
        return
    target = Path(file.path)
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        frame.sink_parquet(unfinished)
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
    # Hadoop would check the new file against the checksum that it wrote for an old one.
    target.with_name(f".{target.name}.crc").unlink(missing_ok=True)


def _options(
    spark: SparkSession, location: Location, given: Mapping[str, str] | None
) -> StorageOptions:
    return options_for(location, hadoop_settings(spark)) if given is None else StorageOptions(given)


def _files_at(spark: SparkSession, location: Location) -> list[str] | None:
    """The URIs of the data files at or below `location`, or None if there is no such path."""
    reader = spark.read.schema("unread int").option("recursiveFileLookup", "true")
    try:
        return reader.parquet(location.for_spark_reader).inputFiles()
    except AnalysisException as error:
        if error.getCondition() == "PATH_NOT_FOUND":
            return None
        raise


def _existing_files(
    spark: SparkSession, location: Location, *, overwrite: bool
) -> list[str] | None:
    files = _files_at(spark, location)
    if files is not None and not overwrite:
        raise FileExistsError(
            f"{location.for_spark_writer} already exists. Pass overwrite=True to replace it."
        )
    return files


def _is_one_file(location: Location, files: list[str]) -> bool:
    return len(files) == 1 and unquote(urlsplit(files[0]).path) == location.path


@contextmanager
def _standard_timestamps(spark: SparkSession) -> Iterator[None]:
    """Polars reads Spark's default, INT96, as nanoseconds, which span only 1677 to 2262.

    The writer takes this from the session, whatever its own options say.
    """
    before = str(spark.conf.get(_TIMESTAMP_TYPE))
    spark.conf.set(_TIMESTAMP_TYPE, "TIMESTAMP_MICROS")
    try:
        yield
    finally:
        spark.conf.set(_TIMESTAMP_TYPE, before)
