"""Makes PySpark's worker use the bulk conversion, and cuts its fixed costs for each group.

PySpark sets up each task in `pyspark.worker.read_udfs`. For the kinds of UDF that gain, we run a
copy of that function in which a few names mean something faster (see `rebinding`). The loops,
checks and messages stay PySpark's, and other kinds of UDF run the original.
"""

from __future__ import annotations

import functools
from typing import Any, Callable

from pyspark_bowstring.compat.rebinding import has_parameters, rebind
from pyspark_bowstring.conversion import libraries_are_known, release_of

ReadUdfs = Callable[..., Any]

_KNOWN_RELEASES = ((4, 0), (4, 1), (4, 2), (4, 3))

# Names in `PythonEvalType`. Older minors lack some.
_PANDAS_UDFS = (
    "SQL_SCALAR_PANDAS_UDF",
    "SQL_SCALAR_PANDAS_ITER_UDF",
    "SQL_MAP_PANDAS_ITER_UDF",
    "SQL_GROUPED_MAP_PANDAS_UDF",
    "SQL_GROUPED_MAP_PANDAS_ITER_UDF",
    "SQL_COGROUPED_MAP_PANDAS_UDF",
    "SQL_GROUPED_AGG_PANDAS_UDF",
    "SQL_GROUPED_AGG_PANDAS_ITER_UDF",
    "SQL_WINDOW_AGG_PANDAS_UDF",
)
_ARROW_GROUP_UDFS = ("SQL_GROUPED_MAP_ARROW_UDF", "SQL_COGROUPED_MAP_ARROW_UDF")


@functools.cache
def install() -> None:
    """Patches this process once. pandas is first imported when a pandas UDF arrives."""
    from pyspark import worker

    if hasattr(worker, "read_udfs"):
        worker.read_udfs = accelerate(worker.read_udfs)


def accelerate(read_udfs: ReadUdfs) -> ReadUdfs:
    """A faster equivalent of PySpark's `read_udfs`, or the same function if it is unknown."""
    import pyspark
    from pyspark.util import PythonEvalType

    release = release_of(pyspark.__version__)
    source = "udf_info_list" if release >= (4, 3) else "infile"
    settings = " runner_conf eval_conf" if release >= (4, 2) else ""
    parameters = f"pickleSer {source} eval_type{settings}"
    if release not in _KNOWN_RELEASES or not has_parameters(read_udfs, parameters):
        return read_udfs

    for_pandas = functools.cache(lambda: _for_pandas(read_udfs, release))
    for_arrow_groups = functools.cache(lambda: _for_arrow_groups(read_udfs))
    variants = {
        getattr(PythonEvalType, name): variant
        for names, variant in ((_PANDAS_UDFS, for_pandas), (_ARROW_GROUP_UDFS, for_arrow_groups))
        for name in names
        if hasattr(PythonEvalType, name)
    }

    @functools.wraps(read_udfs)
    def dispatch(pickler: Any, source: Any, eval_type: int, *rest: Any, **named: Any) -> Any:
        chosen = variants[eval_type]() if eval_type in variants else read_udfs
        return chosen(pickler, source, eval_type, *rest, **named)

    return dispatch


def _for_pandas(read_udfs: ReadUdfs, release: tuple[int, ...]) -> ReadUdfs:
    if not libraries_are_known():
        return read_udfs
    from pyspark_bowstring.compat import pandas_groups

    worker = read_udfs.__globals__
    if release >= (4, 2):
        from pyspark_bowstring.compat import pandas_4_2

        converters = pandas_4_2.replacements()
    else:
        from pyspark_bowstring.compat import pandas_4_0

        converters = pandas_4_0.replacements(worker, release)
    names = {**converters, **pandas_groups.replacements(worker)}
    return rebind(read_udfs, names, {"pandas": pandas_groups.PandasWithFastConcat()})


def _for_arrow_groups(read_udfs: ReadUdfs) -> ReadUdfs:
    try:
        from pyspark_bowstring.compat import arrow_groups
    except ImportError:
        # PySpark reports a missing PyArrow in its own way.
        return read_udfs
    return rebind(read_udfs, arrow_groups.replacements(read_udfs.__globals__), {})
