"""Finds the floats that become null."""

from __future__ import annotations

import numpy as np

from pyspark_bowstring.conversion.blocks import Values


def nan_mask(floats: Values) -> Values | None:
    """None when there is no NaN, as PyArrow reads a mask one element at a time."""
    mask = np.isnan(floats)
    return mask if np.count_nonzero(mask) else None
