"""Cuts the CPU time of many tiny queries. Nothing here changes what a query does."""

import os
import resource
import sys
from pathlib import Path

import psutil

SETTINGS = {
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms1g"
    " -XX:ReservedCodeCacheSize=256m",
    "spark.driver.memory": "2g",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


def prepare_workers():
    """Call this before the JVM starts, since daemons inherit its environment."""
    paths = [str(Path(__file__).with_name("daemon_site")), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def cpu_seconds():
    """Of this process, the JVM and the daemons. Workers that have ended go uncounted."""
    own = resource.getrusage(resource.RUSAGE_SELF)
    total = own.ru_utime + own.ru_stime
    for child in psutil.Process().children(recursive=True):
        try:
            total += sum(child.cpu_times()[:4])
        except psutil.NoSuchProcess:
            continue
    return total
