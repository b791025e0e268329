"""Calls a pandas function for one group, where PySpark has a wrapper for that.

PySpark's wrappers spend most of a small group's time in `pandas.concat` or `pandas.Series`.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from typing import Any, Callable

from pyspark_bowstring.conversion.dataframes import first_value, repeated, side_by_side


def replacements(
    worker: Mapping[str, Any], release: tuple[int, ...], verify: Callable[..., None]
) -> dict[str, Any]:
    def wrap(name: str, function: Any, return_type: Any, argspec: Any, conf: Any) -> Any:
        method, sides = _WRAPPERS[name]
        key_parameters = len(argspec.args) - sides
        if key_parameters not in (0, 1):
            return worker[name](function, return_type, argspec, conf)
        by_name = (
            conf.assign_cols_by_name if release >= (4, 2) else worker["assign_cols_by_name"](conf)
        )
        sent_type = _sent_type(worker, release, return_type, conf)

        def checked(result: Any) -> Any:
            verify(result, return_type, by_name, truncate_return_schema=False)
            return result

        call = _Call(function, checked, sent_type, release, wants_key=key_parameters == 1)
        return getattr(call, method)

    return {
        **{name: functools.partial(wrap, name) for name in _WRAPPERS if name in worker},
        **{
            name: functools.partial(_wrap_aggregate, worker, release, count_rows)
            for name, count_rows in _AGGREGATES.items()
            if name in worker
        },
    }


def _wrap_aggregate(
    worker: Mapping[str, Any],
    release: tuple[int, ...],
    count_rows: Callable[[Any], int],
    function: Any,
    positional: Any,
    named: Any,
    return_type: Any,
    conf: Any,
) -> Any:
    call, offsets = worker["wrap_kwargs_support"](function, positional, named)
    sent_type = _sent_type(worker, release, return_type, conf)
    return offsets, lambda *columns: (repeated(call(*columns), count_rows(columns)), sent_type)


def _sent_type(
    worker: Mapping[str, Any], release: tuple[int, ...], return_type: Any, conf: Any
) -> Any:
    if release >= (4, 2):
        return return_type
    large_types = worker["use_large_var_types"](conf)
    return worker["to_arrow_type"](return_type, prefers_large_types=large_types)


# How many rows each wrapper's result has, given the function's arguments.
_AGGREGATES: dict[str, Callable[[Any], int]] = {
    "wrap_grouped_agg_pandas_udf": lambda columns: 1,
    "wrap_unbounded_window_agg_pandas_udf": lambda columns: len(columns[0]),
}


# The method of `_Call` that stands in for each, and how many groups it takes.
_WRAPPERS = {
    "wrap_grouped_map_pandas_udf": ("group", 1),
    "wrap_grouped_map_pandas_iter_udf": ("batches", 1),
    "wrap_cogrouped_map_pandas_udf": ("cogroup", 2),
}


class _Call:
    """Takes keys and values as lists of Series, and pairs results with the type to send."""

    def __init__(
        self,
        function: Callable[..., Any],
        checked: Callable[[Any], Any],
        sent_type: Any,
        release: tuple[int, ...],
        *,
        wants_key: bool,
    ) -> None:
        self._function = function
        self._checked = checked
        self._sent_type = sent_type
        self._release = release
        self._wants_key = wants_key

    def group(self, keys: Any, values: Any) -> Any:
        result = self._function(*self._key(keys), side_by_side(values))
        return [(self._checked(result), self._sent_type)]

    def cogroup(self, left_keys: Any, left_values: Any, right_keys: Any, right_values: Any) -> Any:
        left, right = side_by_side(left_values), side_by_side(right_values)
        key = self._key(right_keys if self._wants_key and left.empty else left_keys)
        return [(self._checked(self._function(*key, left, right)), self._sent_type)]

    def batches(self, keys: Any, batches: Any) -> Any:
        results = self._results(keys, batches)
        if self._release >= (4, 2):
            return ([(result, self._sent_type)] for result in results)
        return results, self._sent_type

    def _results(self, keys: Any, batches: Any) -> Iterator[Any]:
        inputs = (side_by_side(values) for values in batches)
        yield from map(self._checked, self._function(*self._key(keys), inputs))

    def _key(self, keys: Any) -> tuple[Any, ...]:
        """The arguments that come before the data."""
        return (tuple([first_value(column) for column in keys]),) if self._wants_key else ()
