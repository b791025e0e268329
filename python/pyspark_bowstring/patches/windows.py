"""Cuts the cost of slicing out the window frame of each row, in windows with bounds."""

from __future__ import annotations

from typing import Any, Callable

import pandas as pd

from pyspark_bowstring.conversion import blocks
from pyspark_bowstring.patches.pandas_group_loops import replacing_loops
from pyspark_bowstring.patches.pandas_udfs import converting_in_bulk
from pyspark_bowstring.patches.rebinding import rebind, with_static_method

_WRAPPER = "wrap_bounded_window_agg_pandas_udf"


def accelerate(read_udfs: Callable[..., Any], release: tuple[int, ...]) -> Callable[..., Any]:
    converting = converting_in_bulk(read_udfs, release)
    worker = converting.__globals__
    if release < (4, 3):
        slicing = rebind(converting, {_WRAPPER: _slicing_arguments(worker[_WRAPPER])})
        return replacing_loops(slicing, release)
    transformer = _slicing_columns(worker["ArrowBatchTransformer"])
    slicing = rebind(converting, {"ArrowBatchTransformer": transformer})

    # 4.3 has one loop for all of a task's UDFs, and hands whole columns to those without bounds.
    def read(pickler: Any, udfs: Any, eval_type: int, runner_conf: Any, eval_conf: Any) -> Any:
        bounds = {each.strip() for each in runner_conf.get("window_bound_types", "").split(",")}
        chosen = slicing if bounds == {"bounded"} else converting
        return chosen(pickler, udfs, eval_type, runner_conf, eval_conf)

    return replacing_loops(read, release)


class _Sliceable:
    """All that the worker's loop needs of a Series. A function gets only slices, which are real."""

    def __init__(self, series: pd.Series) -> None:
        self.values = series.values
        self._series = series

    @property
    def iloc(self) -> _Sliceable:
        return self

    def __getitem__(self, rows: slice) -> pd.Series:
        return blocks.slice_series(self._series, rows)


def _sliceable(column: Any) -> Any:
    # Another UDF may have annotated the Series, and pandas would pass that on to each slice.
    is_bare = (
        type(column) is pd.Series and not column.attrs and column.flags.allows_duplicate_labels
    )
    return _Sliceable(column) if is_bare and blocks.options_are_default() else column


def _slicing_columns(transformer: Any) -> type:
    def to_pandas(*given: Any, **named: Any) -> list[Any]:
        return [_sliceable(column) for column in transformer.to_pandas(*given, **named)]

    return with_static_method(transformer, "to_pandas", to_pandas)


def _slicing_arguments(stock: Callable[..., Any]) -> Callable[..., Any]:
    def wrap(*given: Any, **named: Any) -> Any:
        offsets, evaluate = stock(*given, **named)
        return offsets, lambda begin, end, *columns: evaluate(begin, end, *map(_sliceable, columns))

    return wrap
