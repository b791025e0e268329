"""Turns columns of lists and structs into arrays and dicts, without rebuilding each value."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
import pyarrow as pa

from pyspark_bowstring.conversion.arrow_types import INTEGERS, NUMBERS, STRINGS, TypeId
from pyspark_bowstring.conversion.blocks import Values

_PLAIN = NUMBERS | STRINGS | {TypeId.BOOLEAN}


def read_nested(column: pa.Array | pa.ChunkedArray, *, masks_integers: bool) -> Values | None:
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    if not chunks or not all(_is_plain(chunk, masks_integers=masks_integers) for chunk in chunks):
        return None
    if _is_matrix(column):
        # Embeddings: NumPy cuts a matrix into rows faster than PyArrow slices at each offset.
        rows = column.flatten().to_numpy().reshape(len(column), -1)
        return np.fromiter(rows, object, len(column))
    values = column.to_numpy(zero_copy_only=False)
    if _is_list_of_structs(column.type):
        values = np.fromiter(map(_rebuilt, values), object, len(values))
    _rebuild_within(values, column.type)
    return values


def _is_plain(array: pa.Array, *, masks_integers: bool) -> bool:
    """Whether PySpark keeps what PyArrow makes of these values, but for lists of structs."""
    arrow_type = array.type
    if arrow_type.id == TypeId.LIST:
        # Given lists of lists of structs, NumPy may find a second dimension.
        if arrow_type.value_type.id == TypeId.LIST:
            return False
        children = [array.values]
    elif arrow_type.id == TypeId.STRUCT:
        if not 0 < len({field.name for field in arrow_type}) == arrow_type.num_fields:
            return False
        children = [array.field(position) for position in range(arrow_type.num_fields)]
    else:
        is_masked = masks_integers and arrow_type.id in INTEGERS and array.null_count
        return arrow_type.id in _PLAIN and not is_masked
    return all(_is_plain(child, masks_integers=masks_integers) for child in children)


def _is_matrix(column: pa.Array | pa.ChunkedArray) -> bool:
    if not isinstance(column, pa.ListArray) or column.type.value_type.id not in NUMBERS:
        return False
    if column.null_count or column.values.null_count or len(column) < 2:
        return False
    lengths = np.diff(column.offsets.to_numpy())
    return bool(0 < lengths.min() == lengths.max())


def _is_list_of_structs(arrow_type: pa.DataType) -> bool:
    return bool(arrow_type.id == TypeId.LIST and arrow_type.value_type.id == TypeId.STRUCT)


def _holds_list_of_structs(arrow_type: pa.DataType) -> bool:
    if arrow_type.id == TypeId.STRUCT:
        return any(_holds_list_of_structs(field.type) for field in arrow_type)
    return _is_list_of_structs(arrow_type)


def _rebuilt(dicts: Values | None) -> Values | None:
    """PySpark makes a new array of the dicts. NumPy's dtype for an empty one is float64."""
    if dicts is None:
        return None
    return dicts.copy() if len(dicts) else np.empty(0)


def _rebuild_within(values: Any, arrow_type: pa.DataType) -> None:
    """Rebuilds each list of structs that is a field, at any depth, of one of these values."""
    is_list = _is_list_of_structs(arrow_type)
    struct = arrow_type.value_type if is_list else arrow_type
    if not _holds_list_of_structs(struct):
        return
    if is_list:
        values = itertools.chain.from_iterable(each.tolist() for each in values if each is not None)
    dicts = [each for each in values if each is not None]
    for field in struct:
        name = field.name
        if _is_list_of_structs(field.type):
            for each in dicts:
                each[name] = _rebuilt(each[name])
        _rebuild_within((each[name] for each in dicts), field.type)
