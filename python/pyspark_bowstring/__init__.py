"""Bowstring's worker module: PySpark's own worker, on Bowstring's transport.

Workers import it from the jar. PySpark's daemon only accepts names that start with `pyspark`.
"""

from pyspark_bowstring.task import main

__all__ = ["main"]
