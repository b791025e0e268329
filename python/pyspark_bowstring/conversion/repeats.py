"""Tells when a column repeats its values so much that each is better converted only once."""

from __future__ import annotations

import pyarrow as pa

# Below this, hashing saves less than the extra calls cost.
MIN_ROWS = 2048

# Among 256 values drawn from 4,000, about 8 are repeats. A wrong guess costs only time.
_SAMPLE_ROWS = 256
_MIN_REPEATS = 8


def is_repetitive(array: pa.Array) -> bool:
    if len(array) < MIN_ROWS:
        return False
    return len(array.slice(0, _SAMPLE_ROWS).unique()) <= _SAMPLE_ROWS - _MIN_REPEATS
