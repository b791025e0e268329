"""Python data sources that make, read and swallow Arrow batches."""

from __future__ import annotations

import functools
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.datasource import (
    DataSource,
    DataSourceArrowWriter,
    DataSourceReader,
    InputPartition,
    WriterCommitMessage,
)
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

from benchmarks.actions import Outcome
from benchmarks.tables import Tables

_BATCH_ROWS = 10_000
_PARTITIONS = 4


def read(spark: SparkSession, tables: Tables) -> DataFrame:
    _register(spark, Counting)
    return spark.read.format(Counting.name()).option("rows", tables.rows(21_000_000)).load()


def read_table(spark: SparkSession, tables: Tables, name: str) -> DataFrame:
    _register(spark, ParquetFiles)
    reader = spark.read.format(ParquetFiles.name()).schema(tables.read(spark, name).schema)
    return reader.load(str(tables.path(name)))


def write(df: DataFrame) -> Outcome:
    _register(df.sparkSession, Counting)
    with tempfile.TemporaryDirectory() as folder:
        receipt = Path(folder, "sum")
        df.write.format(Counting.name()).option("receipt", str(receipt)).mode("append").save()
        total = receipt.read_text()
    return Outcome(lambda: total)


@functools.cache
def _register(spark: SparkSession, source: type[DataSource]) -> None:
    spark.dataSource.register(source)


class ParquetFiles(DataSource):
    def reader(self, schema: StructType) -> DataSourceReader:
        return _FileReader(self.options["path"], to_arrow_schema(schema))


@dataclass
class _FileReader(DataSourceReader):
    folder: str
    schema: pa.Schema

    def partitions(self) -> Sequence[InputPartition]:
        return [InputPartition(file) for file in sorted(Path(self.folder).iterdir())]

    def read(self, partition: InputPartition) -> Iterator[Any]:
        table = pq.ParquetFile(partition.value).read(use_threads=False)
        yield from table.cast(self.schema).to_batches(_BATCH_ROWS)


class Counting(DataSource):
    def schema(self) -> str:
        return "id long, quantity long, price double"

    def reader(self, schema: StructType) -> DataSourceReader:
        return _Reader(int(self.options["rows"]) // _PARTITIONS)

    def writer(self, schema: StructType, overwrite: bool) -> DataSourceArrowWriter:
        return _Writer(self.options["receipt"])


@dataclass
class _Reader(DataSourceReader):
    rows_per_partition: int

    def partitions(self) -> Sequence[InputPartition]:
        return [InputPartition(part * self.rows_per_partition) for part in range(_PARTITIONS)]

    def read(self, partition: InputPartition) -> Iterator[Any]:
        end = partition.value + self.rows_per_partition
        for start in range(partition.value, end, _BATCH_ROWS):
            ids = np.arange(start, min(start + _BATCH_ROWS, end))
            yield pa.record_batch({"id": ids, "quantity": ids * 3, "price": ids * 0.5})


@dataclass
class _Subtotal(WriterCommitMessage):
    total: int


@dataclass
class _Writer(DataSourceArrowWriter):
    receipt: str

    def write(self, iterator: Iterator[pa.RecordBatch]) -> WriterCommitMessage:
        return _Subtotal(sum(pc.sum(batch[0], min_count=0).as_py() for batch in iterator))

    def commit(self, messages: list[Any]) -> None:
        Path(self.receipt).write_text(str(sum(message.total for message in messages)))
