"""Keeps Polars to its task's cores. Otherwise every worker would start a thread for each core.

This module is pickled by value and runs in workers, so it imports nothing from Bowstring.
"""

from __future__ import annotations

import operator
import os
from collections.abc import Callable
from typing import Any

from pyspark import TaskContext


class WithLimitedThreads:
    """Unpickles as `function`, after setting the limit: Polars reads it when it is imported."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function
        self.__name__ = function.__name__  # Plans show it.

    def __call__(self, batches: Any) -> Any:
        return self._function(batches)

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.getitem, ((_Limit(), self._function), 1)


class _Limit:
    def __reduce__(self) -> tuple[Any, ...]:
        return _limit_threads_to_the_task, ()


def _limit_threads_to_the_task() -> None:
    task = TaskContext.get()
    if task is not None:
        os.environ.setdefault("POLARS_MAX_THREADS", str(task.cpus()))
