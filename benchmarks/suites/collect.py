"""Bringing a whole table to the driver."""

from __future__ import annotations

from benchmarks import collecting
from benchmarks.case import Case
from benchmarks.suite import Suite
from benchmarks.targets import against_faster_peer

SUITE = Suite(
    "Collect",
    [
        Case("to-arrow", "mixed", action=collecting.to_arrow, least_runs=3),
        Case("to-pandas", "numeric", action=collecting.to_pandas, least_runs=3),
    ],
    [
        against_faster_peer("`to_arrow`", ["collect/to-arrow"], 2),
        against_faster_peer("`to_pandas`", ["collect/to-pandas"], 2),
    ],
)
