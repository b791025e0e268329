"""Runs a UDF through PySpark's worker code without a JVM, once as it is and once accelerated."""

import collections
import contextlib
import io
import struct
import sys
import warnings
from typing import NamedTuple
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pyspark
from pyspark import worker
from pyspark.util import PythonEvalType

from pyspark_bowstring.conversion import release_of
from pyspark_bowstring.patches.patcher import Patcher

RELEASE = release_of(pyspark.__version__)
IS_PANDAS_3 = release_of(pd.__version__) >= (3, 0)

TIME_ZONE = "spark.sql.session.timeZone"
SAFE = "spark.sql.execution.pandas.convertToArrowArraySafely"
BY_NAME = "spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName"
LARGE_TYPES = "spark.sql.execution.arrow.useLargeVarTypes"
ZONE = "America/Los_Angeles"

# The functions in which PySpark converts a single column, or joins columns, in any minor.
_STOCK_CONVERTERS = {
    "_create_converter_to_pandas",
    "correct_dtype",
    "convert_legacy",
    "convert_numpy",
    "_create_array",
    "convert_column",
    "verify_pandas_result",
}


class Task(NamedTuple):
    """`inputs` are batches, or for grouped UDFs, groups of streams of batches."""

    eval_type: str
    function: object
    return_type: object
    offsets: list
    inputs: list
    settings: dict = {}  # noqa: RUF012


class Outcome(NamedTuple):
    # What the function was given, and what Spark would get: batches or an error.
    arguments: list
    result: object


def patcher_under_test():
    """Patches any release, since these tests decide whether one may be recorded."""
    return Patcher(require_tested=lambda patch: None)


accelerated = patcher_under_test().dispatching(worker.read_udfs)


def as_struct(batch):
    """Map UDFs and applyInArrow get all their columns inside one struct."""
    return pa.record_batch([_struct_of(batch)], ["struct"])


def _struct_of(batch):
    return pa.StructArray.from_arrays(batch.columns, fields=list(batch.schema))


def group_offsets(keys, values):
    return [len(keys) + len(values) + 1, len(keys), *keys, *values]


def assert_same_as_pyspark(task):
    """Returns the outcome."""
    expected = run(worker.read_udfs, task)
    _assert_equal(run(accelerated, task), expected)
    return expected


def assert_converted_in_bulk(task, allowed=frozenset()):
    """The outcome is PySpark's, and none of PySpark's converters ran to get it."""
    with calls_into_pyspark() as stock_calls:
        expected = run(worker.read_udfs, task)
    with calls_into_pyspark() as calls:
        actual = run(accelerated, task)
    _assert_equal(actual, expected)
    assert isinstance(expected.result, list), expected.result
    assert stock_calls.keys() & _STOCK_CONVERTERS
    slow_calls = calls.keys() & (_STOCK_CONVERTERS | {"concat"}) - allowed
    assert not slow_calls, slow_calls


def _assert_equal(actual, expected):
    assert actual == expected, f"\nBowstring: {actual}\nPySpark:   {expected}"


@contextlib.contextmanager
def calls_into_pyspark():
    """Counts the calls to each function of PySpark, and to `pandas.concat`, by name."""
    counts = collections.Counter()
    folder = pyspark.__path__[0]

    def record(frame, event, _):
        code = frame.f_code
        if event == "call" and (code.co_filename.startswith(folder) or code is pd.concat.__code__):
            counts[code.co_name] += 1

    sys.setprofile(record)
    try:
        yield counts
    finally:
        sys.setprofile(None)


def run(read_udfs, task):
    seen = []
    output = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        spied = task._replace(function=_spy_on(task.function, seen))
        try:
            function, _, reader, writer = set_up(read_udfs, spied)
            writer.dump_stream(function(0, reader.load_stream(input_stream(task))), output)
        except Exception as error:
            return Outcome(seen, describe_error(error))
    return Outcome(seen, describe_output(output))


def describe_output(output):
    # The stream follows a marker of four bytes.
    batches = pa.ipc.open_stream(output.getvalue()[4:]) if output.tell() else []
    return [describe(batch) for batch in batches]


def describe_error(error):
    return type(error), str(error), type(error.__cause__)


def set_up(read_udfs, task):
    return read_udfs(*header_of(task))


def header_of(task):
    """The arguments of `read_udfs`, with the header that this minor's JVM would send."""
    eval_type = getattr(PythonEvalType, task.eval_type)
    settings = {TIME_ZONE: ZONE, **task.settings}
    command = (task.function, task.return_type)
    pickler = mock.Mock(loads=lambda _: command, _read_with_length=lambda _: command)
    if RELEASE >= (4, 3):
        from pyspark.worker_message import UDFInfo

        udfs = [UDFInfo([b""], task.offsets, {}, 0)]
        return pickler, udfs, eval_type, worker.RunnerConf(settings), worker.EvalConf()
    conf = encode_settings(settings)
    may_be_named = RELEASE >= (4, 2) or "MAP" not in task.eval_type
    offsets = b"".join(_int(offset) + b"\0" * may_be_named for offset in task.offsets)
    udfs = _int(1) + _int(len(task.offsets)) + offsets + _int(1)
    if RELEASE >= (4, 2):
        confs = worker.RunnerConf(io.BytesIO(conf)), worker.EvalConf()
        return pickler, io.BytesIO(udfs + bytes(8)), eval_type, *confs
    return pickler, io.BytesIO(conf + b"\0" + udfs), eval_type


def encode_settings(settings):
    return _int(len(settings)) + encode_texts(*(text for pair in settings.items() for text in pair))


def encode_texts(*texts):
    return b"".join(_int(len(text.encode())) + text.encode() for text in texts)


def input_stream(task):
    if "GROUPED" not in task.eval_type and "WINDOW" not in task.eval_type:
        return io.BytesIO(_ipc(task.inputs))
    if RELEASE == (4, 0) and "COGROUPED" not in task.eval_type:
        # 4.0 sends each group as one batch, all in one stream.
        return io.BytesIO(_ipc([_join(batches) for (batches,) in task.inputs]))
    groups = (_int(len(group)) + b"".join(map(_ipc, group)) for group in task.inputs)
    return io.BytesIO(b"".join(groups) + _int(0))


def _join(batches):
    return pa.RecordBatch.from_struct_array(
        pa.concat_arrays([_struct_of(each) for each in batches])
    )


def _int(value):
    return struct.pack("!i", value)


def _ipc(batches):
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, batches[0].schema) as writer:
        for batch in batches:
            writer.write_batch(batch)
    return sink.getvalue()


def _spy_on(function, seen):
    def note(argument):
        if hasattr(argument, "__next__"):
            return map(note, argument)
        seen.append(describe(argument))
        return argument

    # PySpark counts the parameters to learn whether a function wants the key.
    return {
        1: lambda a: function(note(a)),
        2: lambda a, b: function(note(a), note(b)),
        3: lambda a, b, c: function(note(a), note(b), note(c)),
    }[function.__code__.co_argcount]


def describe(value):
    """All that a function, or Spark, can tell about a value, in a form that `==` compares."""
    if isinstance(value, (pa.RecordBatch, pa.Table)):
        everything = 10**6
        columns = [each.to_string(window=everything, container_window=everything) for each in value]
        return value.schema.to_string(truncate_metadata=False), value.num_rows, columns
    if isinstance(value, pd.DataFrame):
        blocks = sorted(
            (block.mgr_locs.as_array.tolist(), type(block).__name__, block.refs.has_reference())
            for block in value._mgr.blocks
        )
        columns = [_describe_values(values) for values in value._iter_column_arrays()]
        return repr(value.columns), repr(value.index), blocks, columns
    if isinstance(value, pd.Series):
        return value.name, repr(value.index), _describe_values(value._values)
    if isinstance(value, np.ndarray):
        return _describe_values(value)
    if isinstance(value, (tuple, list)):
        return type(value), [describe(each) for each in value]
    if isinstance(value, dict):
        return type(value), [(key, describe(each)) for key, each in value.items()]
    return type(value), repr(value)


def _describe_values(values):
    stored = getattr(values, "_ndarray", getattr(values, "_data", values))
    # Nothing can be written to an empty array either way.
    writable = stored.flags.writeable if isinstance(stored, np.ndarray) and len(stored) else None
    mutable = [id(element) for element in values if isinstance(element, (np.ndarray, list, dict))]
    elements = [describe(element) for element in values]
    return type(values), repr(values.dtype), writable, len(set(mutable)), elements
