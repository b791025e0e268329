"""Makes PySpark's workers cheap to start, for runs in which thousands of tasks start or fail.

A daemon imports the installed PySpark, which has bytecode where `pyspark.zip` has none, and loads
pandas once, before it forks.
"""

import os
import sys

if any(entry.endswith("pyspark.zip") for entry in sys.path):
    sys.path[:] = [entry for entry in sys.path if not entry.endswith("pyspark.zip")]
    import pyspark.sql

    pyspark.sql.__path__.extend(filter(None, [os.environ.get("UPSTREAM_SQL_PATH")]))
    if {"pyspark.daemon", "pyspark_bowstring.daemon"} & set(getattr(sys, "orig_argv", ())):
        import gc

        import pandas  # noqa: F401
        import pyarrow.compute  # noqa: F401

        gc.freeze()
