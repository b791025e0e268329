"""Runs the groups of `applyInArrow` without the checks and copies that PySpark repeats for each.

What PySpark does with a table depends only on its schema. So its own loop sees one row of each new
schema, and either raises its error or shows how such tables are sent. Later ones skip that loop.
"""

from __future__ import annotations

import functools
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Callable

import pyarrow as pa
from pyspark.serializers import SpecialLengths, read_int, write_int
from pyspark.sql.pandas.serializers import ArrowStreamSerializer

from pyspark_bowstring.patches.group_streams import Loader, StreamReader, loader_like
from pyspark_bowstring.patches.rebinding import rebind
from pyspark_bowstring.patches.recent_results import remember_recent, same_schema

Batches = list[pa.RecordBatch]

_WRAPPERS = ("wrap_grouped_map_arrow_udf", "wrap_cogrouped_map_arrow_udf")
_START_MARKER_BYTES = 4
_LARGEST_SERIALIZED_BATCH = 16 * 1024


def accelerate(read_udfs: Callable[..., Any], release: tuple[int, ...]) -> Callable[..., Any]:
    return functools.partial(_read_udfs, read_udfs, release)


def _read_udfs(
    stock: Callable[..., Any], release: tuple[int, ...], *given: Any, **named: Any
) -> Any:
    """What `stock`, PySpark's `read_udfs`, returns for these arguments, with a faster loop."""
    udf = _Udf()
    parts = rebind(stock, udf.spies(stock.__globals__))(*given, **named)
    if not udf.sides or udf.parameter_count - len(udf.sides) not in (0, 1):
        return parts
    stock_loop, profiler, deserializer, serializer = parts
    loop = _Loop(udf, stock_loop, serializer, has_struct=release >= (4, 2) and len(udf.sides) == 1)
    unwraps = release == (4, 1) and len(udf.sides) == 1
    loader = Loader(_load_unwrapped) if unwraps else loader_like(deserializer)
    return loop.run, profiler, loader, _BatchSerializer()


def _load_unwrapped(stream: Any) -> Iterator[Batches]:
    """PySpark 4.1 builds a schema for each batch that it takes out of its struct."""
    reader = StreamReader()
    while read_int(stream):
        yield _unwrapped(reader.batches(stream))


def _unwrapped(batches: Iterable[pa.RecordBatch]) -> Batches:
    return [pa.RecordBatch.from_struct_array(batch.column(0)) for batch in batches]


class _Udf:
    """Stands in for the user's function in PySpark's loop, and notes how it is to be called."""

    def __init__(self) -> None:
        self.function: Any = None
        self.parameter_count = 0
        self.sides: list[_Side] = []
        # Results to hand to PySpark in place of calling the function.
        self.prepared: list[Any] = []

    def __call__(self, *arguments: Any) -> Any:
        return self.prepared.pop() if self.prepared else self.function(*arguments)

    def spies(self, worker: dict[str, Any]) -> dict[str, Any]:
        """Replacements for the worker's functions that set up a UDF."""
        wrappers = {
            name: self._spy_on_wrapper(worker[name]) for name in _WRAPPERS if name in worker
        }
        stock = rebind(worker["read_single_udf"], wrappers)

        def read_single_udf(*given: Any, **named: Any) -> Any:
            parts = stock(*given, **named)
            if self.function is not None:
                self.sides = _sides_of(parts[0])
            elif len(parts) == 4:
                # From 4.2 on, the loops call the function themselves.
                self.function, offsets, return_type, self.parameter_count = parts
                self.sides = _sides_of(offsets)
                return self, offsets, return_type, self.parameter_count
            return parts

        return {"read_single_udf": read_single_udf}

    def _spy_on_wrapper(self, stock: Callable[..., Any]) -> Callable[..., Any]:
        def wrap(function: Any, return_type: Any, argspec: Any, runner_conf: Any) -> Any:
            self.function, self.parameter_count = function, len(argspec.args)
            return stock(self, return_type, argspec, runner_conf)

        return wrap


class _Side:
    """Picks the keys and values of one DataFrame, whose batches all have the same schema."""

    def __init__(self, keys: Sequence[int], values: Sequence[int]) -> None:
        self._keys = keys
        self._values = values
        self._selecting_suffices: bool | None = None

    def key(self, batch: pa.RecordBatch) -> tuple[pa.Scalar, ...]:
        return tuple([batch.column(offset)[0] for offset in self._keys])

    def table(self, batches: Batches) -> pa.Table:
        # In PyArrow 11, only tables can select.
        selected = pa.Table.from_batches(batches).select(self._values)
        if self._selecting_suffices:
            return selected
        # A function sees every field as nullable and without metadata.
        bare = pa.Table.from_arrays(selected.columns, selected.schema.names)
        if self._selecting_suffices is None:
            self._selecting_suffices = bool(self._values) and same_schema(
                bare.schema, selected.schema
            )
        return bare


def _sides_of(offsets: Sequence[int]) -> list[_Side]:
    """For each side Spark sends a length, the number of keys, the keys, and then the values."""
    sides = []
    while offsets:
        length, key_count, *rest = offsets
        sides.append(_Side(rest[:key_count], rest[key_count : length - 1]))
        offsets = rest[length - 1 :]
    return sides


class _Loop:
    def __init__(self, udf: _Udf, stock_loop: Any, serializer: Any, *, has_struct: bool) -> None:
        self._udf = udf
        self._stock_loop = stock_loop
        self._serializer = serializer
        # Whether the columns of a group still are inside one struct.
        self._has_struct = has_struct
        # By schema, then by whether the result has rows. A result without rows is not sent.
        self._packers_for: Callable[[pa.Schema], dict[bool, _Packer | None]] = remember_recent(
            lambda schema: {}, same_schema
        )

    def run(self, split_index: int, groups: Iterable[Any]) -> Iterator[pa.RecordBatch]:
        for group in groups:
            yield from self._run_group(list(group))

    def _run_group(self, group: list[Any]) -> Iterable[pa.RecordBatch]:
        result = self._udf.function(*self._arguments(group))
        if type(result) is not pa.Table or (result.num_rows and not result.num_columns):
            return self._ask_pyspark(group, result)
        packers = self._packers_for(result.schema)
        has_rows = result.num_rows > 0
        if has_rows not in packers:
            sent = self._ask_pyspark(group, result.slice(0, 1) if has_rows else result)
            packers[has_rows] = _Packer(result.schema, sent[0].schema) if has_rows else None
        packer = packers[has_rows]
        return () if packer is None else map(packer.pack, result.to_batches())

    def _arguments(self, group: list[Any]) -> list[Any]:
        sides = self._udf.sides
        if self._has_struct:
            group = _unwrapped(group)
        inputs = list(zip(sides, group if len(sides) > 1 else [group]))
        arguments = [side.table(batches) for side, batches in inputs]
        if self._udf.parameter_count > len(sides):
            keys = (side.key(each) for side, batches in inputs for each in batches if each.num_rows)
            arguments.insert(0, next(keys))
        return arguments

    def _ask_pyspark(self, group: list[Any], result: Any) -> Batches:
        """What PySpark sends if the function returns `result`."""
        self._udf.prepared = [result]
        sink = io.BytesIO()
        self._serializer.dump_stream(self._stock_loop(0, iter([group])), sink)
        stream = sink.getvalue()[_START_MARKER_BYTES:]
        return list(pa.ipc.open_stream(stream)) if stream else []


class _Packer:
    """Turns batches of the schema that a function returned into those that PySpark sends."""

    def __init__(self, returned: pa.Schema, sent: pa.Schema) -> None:
        self._fields = list(sent.field(0).type)
        self._struct_name = sent.names
        names = [field.name for field in self._fields]
        self._order = None if names == returned.names else names
        keeps_fields = same_schema(returned, pa.schema(self._fields))
        # PyArrow 11 lacks this shortcut.
        self._converts_whole = keeps_fields and hasattr(pa.RecordBatch, "to_struct_array")

    def pack(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        if self._converts_whole:
            struct = batch.to_struct_array()
        else:
            columns = batch.columns if self._order is None else [*map(batch.column, self._order)]
            struct = pa.StructArray.from_arrays(columns, fields=self._fields)
        return pa.RecordBatch.from_arrays([struct], self._struct_name)


class _BatchSerializer(ArrowStreamSerializer):
    """Sends batches that are already packed."""

    def dump_stream(self, batches: Iterable[pa.RecordBatch], stream: Any) -> None:
        stock: Any = super()
        stock.dump_stream(self._without_small(batches, stream), stream)

    def _without_small(
        self, batches: Iterable[pa.RecordBatch], stream: Any
    ) -> Iterator[pa.RecordBatch]:
        """Writes each small batch in one piece. PyArrow's writer calls Python for each buffer."""
        # Set by PySpark's pipelined mode.
        flushes = getattr(self, "_flush_per_batch", False)
        schema = None
        for batch in batches:
            if schema is None:
                write_int(SpecialLengths.START_ARROW_STREAM, stream)
                schema = batch.schema
                yield batch
            elif not flushes and _is_small(batch) and batch.schema.equals(schema):
                stream.write(batch.serialize())
            else:
                yield batch


def _is_small(batch: pa.RecordBatch) -> bool:
    return bool(batch.get_total_buffer_size() <= _LARGEST_SERIALIZED_BATCH)
