"""The driver's JVM, as PySpark's classic gateway reaches it."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from pyspark import SparkConf, SparkContext


def start(options: Mapping[str, str]) -> dict[str, str]:
    """Starts the JVM as PySpark would, unless it runs, and returns the settings that it holds.

    These include what only spark-submit knows: its arguments, `spark-defaults.conf`, and the
    jars that `spark.jars.packages` resolved to.
    """
    SparkContext._ensure_initialized(conf=SparkConf().setAll(list(options.items())))
    return dict(SparkConf().getAll())


def running_context_settings() -> dict[str, str] | None:
    context = SparkContext._active_spark_context
    return None if context is None else dict(context.getConf().getAll())


def add_to_class_path(jar: Path) -> None:
    """Does for a running JVM what `--jars` does at its start."""
    jvm = SparkContext._jvm
    if jvm is None:
        return
    submit_loader = jvm.java.lang.Class.forName("org.apache.spark.util.MutableURLClassLoader")
    loader = jvm.java.lang.Thread.currentThread().getContextClassLoader()
    while loader is not None and not submit_loader.isInstance(loader):
        loader = loader.getParent()
    if loader is not None:
        loader.addURL(jvm.java.io.File(str(jar)).toURI().toURL())
