"""Loops over the groups of a pandas UDF, where PySpark's own loop calls `pandas.concat`.

From 4.2 on, such a loop is nested in `read_udfs`. PySpark still sets up the task, and ours takes
the function and the offsets from the variables that its loop has captured.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Callable

import pyarrow as pa
from pyspark.util import PythonEvalType

from pyspark_bowstring.conversion import dataframes
from pyspark_bowstring.conversion.dataframes import end_to_end, first_value, repeated, side_by_side
from pyspark_bowstring.patches.catalog import PANDAS_UDFS, PANDAS_WINDOWS
from pyspark_bowstring.patches.group_streams import loader_like

_GROUPED = {
    getattr(PythonEvalType, name, None)
    for name in (*PANDAS_UDFS.eval_types, *PANDAS_WINDOWS.eval_types)
    if "GROUPED" in name or "WINDOW" in name
}
# Their columns reach nothing but our wrappers, which put them into a DataFrame.
_WHOLE_FRAMES = (
    PythonEvalType.SQL_GROUPED_MAP_PANDAS_UDF,
    PythonEvalType.SQL_COGROUPED_MAP_PANDAS_UDF,
)


def replacing_loops(read_udfs: Callable[..., Any], release: tuple[int, ...]) -> Callable[..., Any]:
    loops = {getattr(PythonEvalType, name): loop for name, loop in _LOOPS.get(release, {}).items()}

    def read(pickler: Any, source: Any, eval_type: int, *rest: Any, **named: Any) -> Any:
        loop, profiler, loader, serializer = read_udfs(pickler, source, eval_type, *rest, **named)
        if eval_type in loops:
            loop = functools.partial(loops[eval_type], loop)
        if eval_type in _WHOLE_FRAMES and release < (4, 2):
            loader.read_column = dataframes.read_bare_column
        if eval_type in _GROUPED:
            loader = loader_like(loader)
        return loop, profiler, loader, serializer

    return read


def _captured_by(function: Any) -> dict[str, Any]:
    values = [variable.cell_contents for variable in function.__closure__]
    return dict(zip(function.__code__.co_freevars, values))


class _Conversion:
    """Converts and checks with what PySpark's loop would call, under the same settings."""

    def __init__(self, stock_loop: Any) -> None:
        worker, task = stock_loop.__globals__, _captured_by(stock_loop)
        conf = task["runner_conf"]
        self.to_series = functools.partial(
            worker["ArrowBatchTransformer"].to_pandas,
            timezone=conf.timezone,
            prefer_int_ext_dtype=conf.prefer_int_ext_dtype,
        )
        self.to_columns = functools.partial(self.to_series, read=dataframes.read_bare_column)
        self._verify = worker["verify_pandas_result"]
        self._convert = worker["PandasToArrowConversion"].convert
        self._return_type, self._schema = task.get("return_type"), task["output_schema"]
        self._by_name = conf.assign_cols_by_name
        self._options = {
            "timezone": conf.timezone,
            "safecheck": conf.safecheck,
            "arrow_cast": True,
            "prefers_large_types": conf.use_large_var_types,
            "assign_cols_by_name": self._by_name,
            "int_to_decimal_coercion_enabled": conf.int_to_decimal_coercion_enabled,
        }

    def to_batch(self, result: Any) -> pa.RecordBatch:
        self._verify(result, self._return_type, self._by_name, truncate_return_schema=False)
        return self.columns_to_batch([result])

    def columns_to_batch(self, results: list[Any]) -> pa.RecordBatch:
        return self._convert(results, self._schema, **self._options)


def _joined(batches: list[pa.RecordBatch]) -> pa.RecordBatch | pa.Table:
    return batches[0] if len(batches) == 1 else pa.Table.from_batches(batches).combine_chunks()


def _dataframe(columns: Sequence[Any], offsets: Sequence[int]) -> Any:
    return side_by_side([columns[offset] for offset in offsets])


def _key(columns: Sequence[Any], offsets: Sequence[int]) -> tuple[Any, ...]:
    return tuple([first_value(columns[offset]) for offset in offsets])


def _map_groups(stock_loop: Any, split_index: int, groups: Iterable[Any]) -> Iterator[Any]:
    task, conversion = _captured_by(stock_loop), _Conversion(stock_loop)

    # A function of its own, so that a group's input is freed before its result is converted.
    def evaluate(batches: list[pa.RecordBatch]) -> Any:
        columns = conversion.to_columns(_joined(batches) if batches else pa.table({}))
        values = _dataframe(columns, task["value_offsets"])
        key = () if task["num_udf_args"] == 1 else (_key(columns, task["key_offsets"]),)
        return task["grouped_udf"](*key, values)

    for group in groups:
        yield conversion.to_batch(evaluate(list(group)))


def _map_batches(stock_loop: Any, split_index: int, groups: Iterable[Any]) -> Iterator[Any]:
    task, conversion = _captured_by(stock_loop), _Conversion(stock_loop)

    def inputs(first: Sequence[Any], others: Iterator[pa.RecordBatch]) -> Iterator[Any]:
        yield _dataframe(first, task["value_offsets"])
        for batch in others:
            columns = conversion.to_series(batch)
            yield _dataframe(columns, task["value_offsets"])

    for batches in map(iter, groups):
        first = conversion.to_series(next(batches))
        key = () if task["num_udf_args"] == 1 else (_key(first, task["key_offsets"]),)
        for result in task["grouped_udf"](*key, inputs(first, batches)):
            yield conversion.to_batch(result)
        # The next group follows in the stream whatever the function left unread.
        for _ in batches:
            pass


def _map_cogroups(stock_loop: Any, split_index: int, cogroups: Iterable[Any]) -> Iterator[Any]:
    task, conversion = _captured_by(stock_loop), _Conversion(stock_loop)

    def evaluate(sides: Sequence[list[pa.RecordBatch]]) -> Any:
        tables = [pa.Table.from_batches(batches) for batches in sides]
        left_columns, right_columns = [conversion.to_columns(table) for table in tables]
        left = _dataframe(left_columns, task["left_value_offsets"])
        right = _dataframe(right_columns, task["right_value_offsets"])
        if task["num_udf_args"] == 2:
            return task["cogrouped_udf"](left, right)
        if left.empty:
            key = _key(right_columns, task["right_key_offsets"])
        else:
            key = _key(left_columns, task["left_key_offsets"])
        return task["cogrouped_udf"](key, left, right)

    for sides in cogroups:
        result = evaluate(sides)
        del sides
        yield conversion.to_batch(result)
        del result


def _aggregate(stock_loop: Any, split_index: int, groups: Iterable[Any]) -> Iterator[Any]:
    """A group arrives as batches that are already lists of Series."""
    stock_mapper = _captured_by(stock_loop)["mapper"]
    udfs = _captured_by(stock_mapper)["udfs"]

    def evaluate(group: Iterable[Any]) -> Any:
        batches = list(group)
        if not batches:
            return stock_mapper(batches)
        columns = [end_to_end(list(parts)) for parts in zip(*batches)]
        results = [udf(*[columns[offset] for offset in offsets]) for offsets, udf in udfs]
        return results[0] if len(results) == 1 else tuple(results)

    return map(evaluate, groups)


def _aggregate_batches(stock_loop: Any, split_index: int, groups: Iterable[Any]) -> Iterator[Any]:
    """Serves windows too, where none of the task's functions has bounds."""
    task, conversion = _captured_by(stock_loop), _Conversion(stock_loop)
    is_window = "window_bound_types" in task

    def evaluate(table: Any) -> list[Any]:
        columns = conversion.to_series(table)
        results = [
            udf(
                *[columns[offset] for offset in offsets],
                **{name: columns[offset] for name, offset in named.items()},
            )
            for udf, offsets, named, _ in task["udfs"]
        ]
        return [repeated(result, table.num_rows if is_window else 1) for result in results]

    for batches in filter(None, map(list, groups)):
        yield conversion.columns_to_batch(evaluate(_joined(batches)))


def _windows(stock_loop: Any, split_index: int, groups: Iterable[Any]) -> Iterator[Any]:
    if set(_captured_by(stock_loop)["window_bound_types"]) == {"unbounded"}:
        return _aggregate_batches(stock_loop, split_index, groups)
    results: Iterator[Any] = stock_loop(split_index, groups)
    return results


_LOOPS: dict[tuple[int, ...], dict[str, Callable[..., Iterator[Any]]]] = {
    (4, 2): {
        "SQL_GROUPED_MAP_PANDAS_UDF": _map_groups,
        "SQL_GROUPED_AGG_PANDAS_UDF": _aggregate,
        "SQL_WINDOW_AGG_PANDAS_UDF": _aggregate,
    },
    (4, 3): {
        "SQL_GROUPED_MAP_PANDAS_UDF": _map_groups,
        "SQL_GROUPED_MAP_PANDAS_ITER_UDF": _map_batches,
        "SQL_COGROUPED_MAP_PANDAS_UDF": _map_cogroups,
        "SQL_GROUPED_AGG_PANDAS_UDF": _aggregate_batches,
        "SQL_WINDOW_AGG_PANDAS_UDF": _windows,
    },
}
