"""Cases that belong together, with their targets."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.case import Case
from benchmarks.program import Program
from benchmarks.targets import Target


@dataclass(frozen=True)
class Suite:
    cases: Sequence[Case | Program]
    targets: Sequence[Target]
    # Cases are named "column/row", and are reported as a grid of ratios.
    is_grid: bool = False
    # Also reports the time in the user's function and outside it.
    shows_split: bool = False
    # Also reports the bytes that each engine shuffled.
    shows_shuffle: bool = False
