"""Scalar and table functions, and data sources."""

from __future__ import annotations

from benchmarks import python_source, udf_queries
from benchmarks.case import Case
from benchmarks.suite import Suite
from benchmarks.targets import Target, against_fastest_peer, speedup

_SCALAR_ENGINES = ("stock", "stock-4.3-pipelined", "comet", "sail", "bowstring")

SUITE = Suite(
    [
        Case("scalar-pandas", "mixed", udf_queries.scalar_pandas, engines=_SCALAR_ENGINES),
        Case("scalar-arrow", "mixed", udf_queries.scalar_arrow, engines=_SCALAR_ENGINES),
        Case("udtf", "large-groups", udf_queries.table_function),
        Case("source-read", python_source.read),
        Case("source-write", "mixed", action=python_source.write),
    ],
    [
        against_fastest_peer("`pandas_udf` on one column", ["udfs/scalar-pandas"], 2.5),
        Target(
            "… against stock 4.3", speedup(["udfs/scalar-pandas"], ["stock-4.3-pipelined"]), 2.5
        ),
        against_fastest_peer("`arrow_udf` on one column", ["udfs/scalar-arrow"], 2.5),
        Target("… against stock 4.3", speedup(["udfs/scalar-arrow"], ["stock-4.3-pipelined"]), 2.5),
        against_fastest_peer("Arrow UDTF", ["udfs/udtf"], 1.5),
        against_fastest_peer("Reading a Python data source", ["udfs/source-read"], 1.5),
        against_fastest_peer("Writing to a Python data source", ["udfs/source-write"], 1.5),
    ],
)
