"""Imports PySpark with less work, and then becomes `python -m pyspark.daemon`."""

import importlib.util
import sys
from types import CodeType
from typing import Any

from pyspark_bowstring.archives import compiling_once


def _take_place_of(module: str) -> CodeType:
    with compiling_once():
        spec: Any = importlib.util.find_spec(module)
        code: CodeType = spec.loader.get_code(module)
    # Worker logs tell PySpark's stack frames from the user's by these.
    globals().update(
        __spec__=spec, __file__=spec.origin, __loader__=spec.loader, __package__=spec.parent
    )
    sys.argv[0] = spec.origin
    return code


if __name__ == "__main__":
    exec(_take_place_of("pyspark.daemon"))
