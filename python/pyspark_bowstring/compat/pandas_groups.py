"""Cuts what PySpark's worker spends around the conversion of each group, in every minor."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pyspark.sql.types import StructType

from pyspark_bowstring.compat.rebinding import has_parameters
from pyspark_bowstring.conversion import frames


class PandasWithFastConcat:
    """What `import pandas` gives to the worker's own code. A user's function never sees it."""

    concat = staticmethod(frames.concat)

    def __getattr__(self, name: str) -> Any:
        return getattr(pd, name)


def replacements(worker: Mapping[str, Any]) -> dict[str, Any]:
    verify: Any = worker.get("verify_pandas_result")
    if not has_parameters(verify, "result return_type assign_cols_by_name truncate_return_schema"):
        return {}

    def verify_unless_exact(result: Any, return_type: Any, *options: Any, **named: Any) -> None:
        if type(return_type) is StructType:
            names = [field.name for field in return_type.fields]
            if frames.labels_of(result) == names and len(set(names)) == len(names):
                return
        verify(result, return_type, *options, **named)

    return {"verify_pandas_result": verify_unless_exact}
