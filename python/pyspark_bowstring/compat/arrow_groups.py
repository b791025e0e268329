"""Cuts what PySpark's worker repeats for each group of `applyInArrow`, in every minor."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Callable

import pyarrow as pa

from pyspark_bowstring.compat.rebinding import has_parameters, with_static_method
from pyspark_bowstring.compat.recent import remember_recent, same_schema


class _ListedBatch:
    """A batch whose columns are listed once, where the worker lists them for each one it picks.

    The worker builds new batches from these, so a user's function never sees one.
    """

    def __init__(self, batch: pa.RecordBatch) -> None:
        self._batch = batch
        self.columns = batch.columns
        self.schema = batch.schema

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)


def _list_group(batches: Iterable[pa.RecordBatch]) -> list[_ListedBatch]:
    return list(map(_ListedBatch, batches))


def _list_cogroup(sides: Iterable[Iterable[pa.RecordBatch]]) -> tuple[list[_ListedBatch], ...]:
    return tuple(map(_list_group, sides))


# Each minor has some of these. From 4.2 on, plain groups pass through `flatten_struct` instead.
_SERIALIZERS: dict[str, Callable[[Any], Any]] = {
    "ArrowStreamGroupUDFSerializer": _list_group,
    "GroupArrowUDFSerializer": _list_group,
    "CogroupArrowUDFSerializer": _list_cogroup,
    "ArrowStreamCoGroupSerializer": _list_cogroup,
}


def replacements(worker: Mapping[str, Any]) -> dict[str, Any]:
    names: dict[str, Any] = {
        name: _listing_columns(worker[name], convert)
        for name, convert in _SERIALIZERS.items()
        if has_parameters(getattr(worker.get(name), "load_stream", None), "self stream")
    }
    transformer = worker.get("ArrowBatchTransformer")
    flatten: Any = getattr(transformer, "flatten_struct", None)
    if has_parameters(flatten, "batch column_index"):
        names["ArrowBatchTransformer"] = with_static_method(
            transformer, "flatten_struct", lambda *a, **named: _ListedBatch(flatten(*a, **named))
        )
    verify: Any = worker.get("verify_arrow_result")
    options = "assign_cols_by_name expected_cols_and_types"
    if has_parameters(verify, f"table {options}") or has_parameters(verify, f"result {options}"):
        names["verify_arrow_result"] = _verifying_each_schema_once(verify)
    if "to_arrow_type" in worker:
        names["to_arrow_type"] = remember_recent(worker["to_arrow_type"])
    return names


def _listing_columns(serializer: Any, convert: Callable[[Any], Any]) -> type:
    class ListingSerializer(serializer):  # type: ignore[misc]
        def load_stream(self, stream: Any) -> Iterator[Any]:
            return map(convert, super().load_stream(stream))

    return ListingSerializer


def _verifying_each_schema_once(verify: Callable[..., None]) -> Callable[..., None]:
    verify_schema = remember_recent(
        lambda schema, *options: verify(pa.Table.from_batches([], schema), *options), same_schema
    )

    def verify_result(result: Any, *options: Any) -> None:
        # Only for a table without columns does the verdict depend on the rows.
        if type(result) is pa.Table and result.num_columns:
            verify_schema(result.schema, *options)
        else:
            verify(result, *options)

    return verify_result
