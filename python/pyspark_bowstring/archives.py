"""Halves the cost of importing source from an archive, such as `pyspark.zip` or the jar."""

import contextlib
import functools
import os
import zipimport
from collections.abc import Iterator

# Spark pools workers by their environment, so one never serves tasks of both settings.
PATCHES_OFF = "BOWSTRING_WORKER_PATCHES_OFF"


@contextlib.contextmanager
def compiling_once() -> Iterator[None]:
    """`zipimport` compiles a module to learn its file's name, and at once again to run it."""
    names = vars(zipimport)
    compile_source = names.get("_compile_source")
    if compile_source is None or PATCHES_OFF in os.environ:
        yield
        return
    names["_compile_source"] = functools.lru_cache(maxsize=1)(compile_source)
    try:
        yield
    finally:
        names["_compile_source"] = compile_source
