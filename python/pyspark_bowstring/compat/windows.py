"""Cuts the cost of slicing out the frame of each row, in windows with bounds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Callable

import pandas as pd

from pyspark_bowstring.compat.rebinding import has_parameters, with_static_method
from pyspark_bowstring.conversion import blocks

_WRAPPER = "wrap_bounded_window_agg_pandas_udf"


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


def with_fast_slices(names: Mapping[str, Any], runner_conf: Any) -> dict[str, Any]:
    """Replacements among `names`, the worker's globals, for a task with this configuration."""
    if _WRAPPER in names:
        parameters = "f args_offsets kwargs_offsets return_type runner_conf"
        is_known = has_parameters(names[_WRAPPER], parameters)
        return {_WRAPPER: _slicing_arguments(names[_WRAPPER])} if is_known else {}
    # 4.3 has one loop for all of a task's UDFs, and hands whole columns to those without bounds.
    transformer = names.get("ArrowBatchTransformer")
    if transformer is None or runner_conf is None:
        return {}
    if {each.strip() for each in runner_conf.get("window_bound_types", "").split(",")} != {
        "bounded"
    }:
        return {}

    def to_pandas(*given: Any, **named: Any) -> list[Any]:
        return [_sliceable(column) for column in transformer.to_pandas(*given, **named)]

    return {"ArrowBatchTransformer": with_static_method(transformer, "to_pandas", to_pandas)}


def _slicing_arguments(stock: Callable[..., Any]) -> Callable[..., Any]:
    def wrap(*given: Any, **named: Any) -> Any:
        offsets, evaluate = stock(*given, **named)
        return offsets, lambda begin, end, *columns: evaluate(begin, end, *map(_sliceable, columns))

    return wrap
