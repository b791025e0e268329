"""Converts whole Series and DataFrames, handing single columns to PySpark where it must."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Callable, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pyspark_bowstring.conversion import blocks
from pyspark_bowstring.conversion.to_arrow import WriteRules, write_column
from pyspark_bowstring.conversion.to_pandas import Dialect, ReadRules, read_column


def read_series(
    column: pa.Array | pa.ChunkedArray, name: str | None, rules: ReadRules
) -> pd.Series | None:
    values = read_column(column, rules) if blocks.options_are_default() else None
    if values is None:
        return None
    # That converter ends by renaming the Series, for which pandas 2 makes a writable copy.
    if rules.dialect is Dialect.ARROW and not blocks.IS_PANDAS_3 and not values.flags.writeable:
        values = values.copy()
    return blocks.make_series(values, name)


class BareColumn(NamedTuple):
    """Stands for a Series that would only be copied into a DataFrame."""

    values: blocks.Values
    name: str


def read_bare_column(
    column: pa.Array | pa.ChunkedArray, name: str | None, rules: ReadRules
) -> BareColumn | pd.Series | None:
    """As `read_series`, for a column that goes only to `side_by_side` and `first_value`."""
    # A DataFrame of pandas 3 shares the values, and copies on write while their Series lives.
    if blocks.IS_PANDAS_3 or name is None:
        return read_series(column, name, rules)
    values = read_column(column, rules) if blocks.options_are_default() else None
    return None if values is None else BareColumn(values, name)


def _as_series(column: Any) -> Any:
    return blocks.make_series(*column) if type(column) is BareColumn else column


def first_value(column: BareColumn | pd.Series) -> Any:
    if (
        type(column) is BareColumn
        and type(column.values) is np.ndarray
        and column.values.dtype.kind in "biufO"
    ):
        return column.values[0]
    return _as_series(column).iloc[0]


_DTYPES_OF_SCALARS: dict[type, Any] = {
    **dict.fromkeys((int, np.int64), np.int64),
    **dict.fromkeys((float, np.float64), np.float64),
    **dict.fromkeys((bool, np.bool_), np.bool_),
}


def repeated(value: Any, rows: int) -> pd.Series:
    """A Series with the dtype that pandas infers for `value`. Its index is not specified."""
    dtype = _DTYPES_OF_SCALARS.get(type(value))
    fits = dtype is not np.int64 or -(2**63) <= value < 2**63
    if dtype is not None and fits and blocks.options_are_default():
        return blocks.make_series(np.full(rows, value, dtype), None)
    series = pd.Series([value])
    return series if rows == 1 else series.repeat(rows)


def read_dataframe(
    struct: pa.Array | pa.ChunkedArray,
    rules: ReadRules,
    fall_back: Callable[[int, pa.Array | pa.ChunkedArray], pd.Series],
) -> pd.DataFrame | None:
    """A DataFrame of the struct's fields. `fall_back` converts one field, given its position."""
    names = [field.name for field in struct.type]
    if not names or not blocks.options_are_default():
        return None
    columns = []
    for position, field in enumerate(struct.flatten()):
        values = read_column(field, rules)
        if values is None:
            values = blocks.series_values(fall_back(position, field))
        columns.append(values)
    return blocks.make_dataframe(columns, names)


def write_series(series: object, target: pa.DataType | None, rules: WriteRules) -> pa.Array | None:
    if type(series) is not pd.Series or target is None or not blocks.options_are_default():
        return None
    return write_column(blocks.series_values(series), target, rules)


class DataFrameWriter:
    """Turns DataFrames into the children of a struct. A field without a type is left to PySpark."""

    def __init__(
        self, names: Sequence[str], targets: Sequence[pa.DataType | None], *, by_name: bool
    ) -> None:
        self.names = list(names)
        self._targets = list(targets)
        self._by_name = by_name
        self._has_distinct_fields = 0 < len(set(names)) == len(names)

    def write(
        self, dataframe: object, rules: WriteRules, fall_back: Callable[[int, pd.Series], pa.Array]
    ) -> list[pa.Array] | None:
        """`fall_back` converts the column for the field at a position."""
        positions = self._positions(dataframe) if blocks.options_are_default() else None
        if positions is None:
            return None
        assert isinstance(dataframe, pd.DataFrame)
        children = []
        for field, (position, target) in enumerate(zip(positions, self._targets)):
            values = blocks.column_values(dataframe, position)
            child = None if target is None else write_column(values, target, rules)
            if child is None:
                # With swapped bytes, PySpark may fail earlier, while it selects the columns.
                if not getattr(values.dtype, "isnative", True):
                    return None
                child = fall_back(field, dataframe.iloc[:, position].rename(self.names[field]))
            children.append(child)
        return children

    def _positions(self, dataframe: object) -> Sequence[int] | None:
        """Where the column of each field is."""
        labels = labels_of(dataframe)
        if labels is None or not self._has_distinct_fields:
            return None
        if labels == self.names:
            return range(len(labels))
        positions = {label: position for position, label in enumerate(labels)}
        if len(positions) != len(labels) or len(labels) < len(self.names):
            return None
        if not self._by_name or not any(type(label) is str for label in labels):
            return range(len(self.names))
        found = [positions[name] for name in self.names if name in positions]
        return found if len(found) == len(self.names) else None


def labels_of(dataframe: Any) -> list[str | int] | None:
    """The column labels of a plain DataFrame, if they are plain strings and integers."""
    if type(dataframe) is not pd.DataFrame or type(dataframe.columns) not in (
        pd.Index,
        pd.RangeIndex,
    ):
        return None
    labels: list[str | int] = dataframe.columns.tolist()
    return labels if set(map(type, labels)) <= {str, int} else None


def side_by_side(columns: Any) -> pd.DataFrame:
    """`pandas.concat` along columns, with a shortcut for Series that were just converted."""
    if set(map(type, columns)) == {BareColumn}:
        values, names = zip(*columns)
        return blocks.make_dataframe(values, names)
    columns = list(map(_as_series, columns))
    if _are_aligned_series(columns) and blocks.options_are_default():
        return blocks.join_series(columns)
    return pd.concat(columns, axis=1)


def end_to_end(parts: list[Any]) -> Any:
    """`pandas.concat` along rows, under a new index, with a shortcut for such Series."""
    if all(_are_aligned_series([part]) for part in parts) and blocks.options_are_default():
        first, *others = map(blocks.series_values, parts)
        if not others:
            return blocks.make_series(first.copy(), parts[0].name)
        if all(type(each) is np.ndarray and each.dtype == first.dtype for each in (first, *others)):
            return blocks.make_series(np.concatenate([first, *others]), parts[0].name)
    return pd.concat(parts, ignore_index=True)


def _are_aligned_series(objects: Any) -> bool:
    if type(objects) is not list or not objects or type(objects[0]) is not pd.Series:
        return False
    rows = len(objects[0])
    return all(blocks.is_plain_series(each, rows) for each in objects)
