"""Bowstring's daemon compiles PySpark once, and then cannot be told from PySpark's."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pyspark
import pytest
from pyspark.sql import functions as F

import pyspark_bowstring
from pyspark_bowstring.archives import PATCHES_OFF

# Ends the daemon as it starts to serve, and describes it.
OBSERVER = """
import os, sys, zipimport

compiled, stock = [], zipimport._compile_source
sys.addaudithook(lambda event, given: event == "compile" and compiled.append(str(given[1])))

def describe(*_):
    main = sys.modules["__main__"]
    libraries = [name for name in sys.modules if name in ("numpy", "pandas", "pyspark.worker")]
    print(sum(name.endswith("pyspark/rdd.py") or name.endswith("core/rdd.py") for name in compiled))
    print(main.__spec__.name, main.__file__, main.__package__, sys.argv, sorted(libraries))
    print(zipimport._compile_source is stock, flush=True)
    os._exit(0)

os.setpgid = describe
"""


def start(daemon, folder, **variables):
    """How often it compiled one of PySpark's modules, and what a function could see of it."""
    (folder / "sitecustomize.py").write_text(OBSERVER)
    archives = Path(pyspark.__path__[0], "python", "lib").glob("*.zip")
    path = [folder, *archives, Path(pyspark_bowstring.__path__[0]).parent]
    printed = subprocess.check_output(
        [sys.executable, "-m", daemon, "pyspark_bowstring"],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, path)), **variables},
        text=True,
    )
    count, _, description = printed.partition("\n")
    return int(count), description


@pytest.mark.smoke
@pytest.mark.oldest
def test_only_the_compiling_differs(tmp_path):
    stock_count, stock = start("pyspark.daemon", tmp_path)
    assert start("pyspark_bowstring.daemon", tmp_path) == (1, stock)
    turned_off = start("pyspark_bowstring.daemon", tmp_path, **{PATCHES_OFF: "1"})
    assert turned_off == (stock_count, stock)


@pytest.mark.smoke
def test_it_forks_the_workers_of_sessions_that_have_opted_in(spark):
    def daemon():
        named = F.udf(lambda _: psutil.Process().cmdline()[-2])
        return spark.range(0, 1, 1, 1).select(named("id")).first()[0]

    assert daemon() == "pyspark_bowstring.daemon"
    spark.conf.set("spark.bowstring.enabled", "false")
    assert daemon() == "pyspark.daemon"
