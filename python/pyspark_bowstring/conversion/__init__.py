"""Converts between Arrow and pandas in bulk, with the results of PySpark's converters.

A converter here returns None for whatever it does not recognise exactly, and raises no error of
its own: the caller then asks PySpark, which gives the value or the error that users know.

This package knows nothing of PySpark. Its modules import pandas, so ask `libraries_are_known`
before importing them.
"""

from __future__ import annotations

import re


def release_of(version: str) -> tuple[int, ...]:
    """The major and minor number of a version string, whatever follows them."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])


def libraries_are_known() -> bool:
    """Whether pandas and PyArrow are installed, in versions that this package can work with."""
    try:
        import pandas
        import pyarrow

        if not (2, 2) <= release_of(pandas.__version__) < (4, 0):
            return False
        if release_of(pyarrow.__version__) < (15, 0):
            return False
        from pyspark_bowstring.conversion import blocks

        return blocks.internals_work()
    except Exception:
        return False
