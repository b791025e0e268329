"""Seeded Arrow tables, and the ways in which PyArrow, Polars and DuckDB write them."""

import random
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

from harness import SPARK_MINOR

LEAVES = [
    pa.bool_(),
    *(pa.int8(), pa.int16(), pa.int32(), pa.int64()),
    *(pa.uint8(), pa.uint16(), pa.uint32(), pa.uint64()),
    *(pa.float32(), pa.float64(), pa.string(), pa.binary(), pa.date32()),
    *(pa.timestamp("us"), pa.timestamp("us", "UTC"), pa.timestamp("ms", "UTC")),
    *(pa.decimal128(digits, 2) for digits in (4, 9, 10, 18, 19, 38)),
]
REALS = [float("nan"), float("inf"), -0.0, 0.0, 1e-40]


def nested_type(rng, depth):
    if depth == 0:
        return rng.choice(LEAVES)
    inner = nested_type(rng, depth - 1)
    fields = [inner, *(nested_type(rng, rng.randrange(depth)) for _ in range(rng.randrange(3)))]
    rng.shuffle(fields)
    struct = pa.struct({f"f{index}": field for index, field in enumerate(fields)})
    return rng.choice([pa.list_(inner), pa.map_(pa.int32(), inner), struct])


def leaf_value(rng, kind):
    def between(low, high):
        return rng.choice([low, high, 0, rng.randint(low, high), rng.randint(low, high)])

    if pa.types.is_boolean(kind):
        return rng.random() < 0.5
    if pa.types.is_signed_integer(kind):
        return between(-(1 << kind.bit_width - 1), (1 << kind.bit_width - 1) - 1)
    if pa.types.is_integer(kind):
        return between(0, (1 << kind.bit_width) - 1)
    if pa.types.is_floating(kind):
        return rng.choice([*REALS, rng.uniform(-9, 9), rng.uniform(-1e30, 1e30)])
    if pa.types.is_decimal(kind):
        return Decimal(f"{between(1 - 10**kind.precision, 10**kind.precision - 1)}e-{kind.scale}")
    if pa.types.is_date(kind):
        return between(-700_000, 2_900_000)
    if pa.types.is_timestamp(kind):
        return between(-(6 * 10**13), 2 * 10**14) * (1 if kind.unit == "ms" else 1001)
    if pa.types.is_fixed_size_binary(kind):
        return rng.randbytes(kind.byte_width)
    text = "aé漢😀" * rng.choice([0, 0, 1, 2, 30]) + str(rng.random())[: rng.randrange(20)]
    return text if pa.types.is_string(kind) else text.encode() + b"\xff" * rng.randrange(2)


def value(rng, kind, nulls):
    if rng.random() < nulls:
        return None
    if pa.types.is_struct(kind):
        return {field.name: value(rng, field.type, nulls) for field in kind}
    size = range(rng.choice([0, 1, 1, 2, 5]))
    if pa.types.is_map(kind):
        return [(key, value(rng, kind.item_type, nulls)) for key in size]
    if pa.types.is_list(kind):
        return [value(rng, kind.value_type, nulls) for _ in size]
    return leaf_value(rng, kind)


def column(rng, kind, rows):
    """Stretches with no, some or only nulls, and with few or many distinct values."""
    values = []
    while len(values) < rows:
        nulls = rng.choice([0, 0, 0.1, 0.5, 1])
        length = rng.choice([1, 9, 40, 150])
        pool = [value(rng, kind, nulls) for _ in range(rng.choice([1, 3, length]))]
        values += rng.choices(pool, k=length)
    return pa.array(values[:rows], kind)


def random_table(seed, nested, rows=300):
    """Consecutive ids, each flat type, and nested types of up to four levels."""
    rng = random.Random(seed)
    kinds = LEAVES + [nested_type(rng, 1 + index % 4) for index in range(nested)]
    columns = {f"c{index}": column(rng, kind, rows) for index, kind in enumerate(kinds)}
    return pa.table({"id": pa.array(range(rows), pa.int64()), **columns})


def by_pyarrow(**options):
    return lambda table, path: pq.write_table(table, path, **options)


def by_pyarrow_encoded(encodings, **options):
    """Writes each leaf with the encoding given for its physical type."""

    def write(table, path):
        pq.write_table(table.slice(0, 0), path, **options)
        chosen = {
            leaf.path: encodings.get(leaf.physical_type, "PLAIN")
            for leaf in pq.ParquetFile(path).schema
        }
        for leaf in pq.ParquetFile(path).schema:
            # No Spark reads these.
            if chosen[leaf.path] == "BYTE_STREAM_SPLIT" and leaf.converted_type.startswith("UINT"):
                chosen[leaf.path] = "PLAIN"
        pq.write_table(table, path, use_dictionary=False, column_encoding=chosen, **options)

    return write


def by_polars(**options):
    def write(table, path):
        import polars

        polars.from_arrow(table).write_parquet(path, **options)

    return write


def by_duckdb(options=""):
    def write(table, path):
        import duckdb

        with duckdb.connect() as connection:
            connection.register("source", table)
            connection.execute(f"COPY source TO '{path}' (FORMAT parquet {options})")

    return write


SMALL_PAGES = {"data_page_size": 60, "write_batch_size": 7, "write_page_index": True}
DELTAS = {
    "BOOLEAN": "RLE",
    "INT32": "DELTA_BINARY_PACKED",
    "INT64": "DELTA_BINARY_PACKED",
    "BYTE_ARRAY": "DELTA_BYTE_ARRAY",
    "FIXED_LEN_BYTE_ARRAY": "DELTA_BYTE_ARRAY",
}
SPLIT_STREAMS = dict.fromkeys(
    ["INT32", "INT64", "FLOAT", "DOUBLE", "FIXED_LEN_BYTE_ARRAY"], "BYTE_STREAM_SPLIT"
)
SPARK_READS_SPLIT_STREAMS = SPARK_MINOR >= (4, 3)

WRITERS = {
    "pyarrow": {
        "default": by_pyarrow(),
        "plain": by_pyarrow(use_dictionary=False, compression="none", **SMALL_PAGES),
        "full dictionary": by_pyarrow(
            dictionary_pagesize_limit=90, compression="gzip", **SMALL_PAGES
        ),
        "version 2": by_pyarrow(
            data_page_version="2.0", compression="zstd", row_group_size=130, **SMALL_PAGES
        ),
        "deltas": by_pyarrow_encoded(DELTAS, data_page_version="2.0", compression="lz4"),
        "short deltas": by_pyarrow_encoded(
            {**DELTAS, "BYTE_ARRAY": "DELTA_LENGTH_BYTE_ARRAY"},
            store_decimal_as_integer=True,
            **SMALL_PAGES,
        ),
    },
    "polars": {
        "default": by_polars(),
        "small pages": by_polars(compression="snappy", data_page_size=100, row_group_size=130),
        "lz4": by_polars(compression="lz4", statistics=False),
    },
    "duckdb": {
        "default": by_duckdb(),
        "zstd": by_duckdb(", COMPRESSION zstd, DICTIONARY_SIZE_LIMIT 1000"),
        "plain": by_duckdb(", COMPRESSION gzip, DICTIONARY_SIZE_LIMIT 0"),
    },
}
if SPARK_READS_SPLIT_STREAMS:
    WRITERS["pyarrow"]["split streams"] = by_pyarrow_encoded(SPLIT_STREAMS, **SMALL_PAGES)
    WRITERS["duckdb"]["version 2"] = by_duckdb(", PARQUET_VERSION v2")
