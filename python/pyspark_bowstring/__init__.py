"""Bowstring's worker module: PySpark's own worker, on Bowstring's transport.

Workers import it from the jar. PySpark's daemon only accepts names that start with `pyspark`.
"""

from typing import Any

from pyspark_bowstring.archives import compiling_once


def __getattr__(name: str) -> Any:
    """Loads the worker when PySpark's daemon asks for `main`, which from 4.2 is after the fork."""
    if name != "main":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with compiling_once():
        from pyspark_bowstring.task import main
    return main
