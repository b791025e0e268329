"""Cases that belong together, with their targets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.case import Case
from benchmarks.targets import Target


@dataclass(frozen=True)
class Suite:
    title: str
    cases: Sequence[Case]
    targets: Sequence[Target]
    # Cases are named "column/row", and are reported as a grid of ratios to stock Spark.
    is_grid: bool = False
