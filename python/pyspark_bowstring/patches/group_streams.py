"""Reads the Arrow stream that Spark sends for each group, parsing each schema only once.

PyArrow's reader parses the schema of every stream, and calls back into Python for each few bytes.
"""

from __future__ import annotations

import struct
import types
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple

import pyarrow as pa
from pyspark.sql.pandas import serializers

from pyspark_bowstring.patches.rebinding import rebind, rebind_class

# A message starts with a marker and the length of its metadata, which is 0 at the stream's end.
_PREFIX = struct.Struct("<ii")
_MARKER = -1
_BODY_ALIGNMENT = 16
_INT16, _INT32, _INT64 = (struct.Struct(code).unpack_from for code in ("<H", "<i", "<q"))
# Where a FlatBuffers vtable has the offset of `Message.bodyLength`, the table's fourth field.
_BODY_LENGTH_SLOT = 10
# Up to this size, a copy of the body costs less than PyArrow's calls into a Python file.
_LARGEST_COPIED_BODY = 16 * 1024


class Loader(NamedTuple):
    """All that PySpark's worker needs of a deserializer."""

    load_stream: Callable[[Any], Iterator[Any]]


def loader_like(deserializer: Any) -> Loader:
    """Each of PySpark's loaders of groups names the class that reads one group's stream."""
    reader = StreamReader()
    one_stream = types.SimpleNamespace(load_stream=lambda _, stream: reader.batches(stream))
    names: dict[str, Any] = {"ArrowStreamSerializer": one_stream}
    for name in ("ArrowStreamGroupSerializer", "ArrowStreamCoGroupSerializer"):
        if hasattr(serializers, name):
            names[name] = rebind_class(getattr(serializers, name), dict(names))
    return Loader(types.MethodType(rebind(type(deserializer).load_stream, names), deserializer))


class StreamReader:
    """For one task's streams. Spark sends no dictionaries."""

    def __init__(self) -> None:
        self._schemas: dict[bytes, pa.Schema] = {}

    def batches(self, stream: Any) -> Iterator[pa.RecordBatch]:
        head = _read_head(stream)
        schema = self._schemas.get(head)
        if schema is None:
            schema = self._schemas[head] = pa.ipc.read_schema(pa.py_buffer(head))
        while len(head := _read_head(stream)) > _PREFIX.size:
            yield pa.ipc.read_record_batch(_read_message(head, stream), schema)


def _read_head(stream: Any) -> bytes:
    """A message's prefix and metadata."""
    prefix: bytes = _read(stream, _PREFIX.size)
    _, length = _PREFIX.unpack(prefix)
    return prefix + _read(stream, length) if length else prefix


def _read_message(head: bytes, stream: Any) -> pa.NativeFile:
    length = _body_length(head)
    if length > _LARGEST_COPIED_BODY:
        return pa.PythonFile(_Resumed(head, stream), "r")
    # Metadata may end in padding, which keeps the copy of the body aligned.
    if padding := -len(head) % _BODY_ALIGNMENT:
        prefix = _PREFIX.pack(_MARKER, len(head) - _PREFIX.size + padding)
        head = prefix + head[_PREFIX.size :] + bytes(padding)
    return pa.BufferReader(pa.py_buffer(head + _read(stream, length)))


def _body_length(head: bytes) -> int:
    table = _PREFIX.size + _INT32(head, _PREFIX.size)[0]
    vtable = table - _INT32(head, table)[0]
    # A field that is zero may be left out.
    has_slot = _INT16(head, vtable)[0] > _BODY_LENGTH_SLOT
    offset = _INT16(head, vtable + _BODY_LENGTH_SLOT)[0] if has_slot else 0
    return _INT64(head, table + offset)[0] if offset else 0


def _read(stream: Any, size: int) -> Any:
    data = stream.read(size)
    if len(data) != size:
        raise EOFError(f"Expected {size} bytes of an Arrow stream, got {len(data)}")
    return data


class _Resumed:
    """A file of what has been read of a message, and then the rest of its stream."""

    closed = False

    def __init__(self, head: bytes, stream: Any) -> None:
        self._head = head
        self._stream = stream

    def read(self, size: int) -> Any:
        if not self._head:
            return self._stream.read(size)
        data, self._head = self._head[:size], self._head[size:]
        return data

    def close(self) -> None:
        """The stream goes on."""
