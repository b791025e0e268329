"""Receives cells from the plugin's `CellServer`, in a classic driver's JVM."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, BinaryIO

from pyspark.errors.exceptions.captured import unwrap_spark_exception
from pyspark.sql import DataFrame
from pyspark.traceback_utils import SCCallSiteSync
from pyspark.util import local_connect_and_auth

_PARTITION_AND_LENGTH = struct.Struct(">ii")
_END = -1


def collect_cells(cells: DataFrame) -> list[bytes]:
    frame: Any = cells
    server_class = getattr(frame._sc._jvm, "io.bowstring.plan.CellServer")
    with SCCallSiteSync(frame._sc):
        address, secret, server = server_class.serve(frame._jdf.queryExecution())
    try:
        stream, connection = local_connect_and_auth(address, secret)
        with stream, connection:
            connection.settimeout(None)
            arrived = sorted(_read(stream), key=itemgetter(0))
    finally:
        # Raises the query's error, which is also the cause of any stream that ended early.
        with unwrap_spark_exception():
            server.getResult()
    return [cell for _, cell in arrived]


def _read(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    while True:
        partition, length = _PARTITION_AND_LENGTH.unpack(stream.read(_PARTITION_AND_LENGTH.size))
        if partition == _END:
            return
        yield partition, stream.read(length)
