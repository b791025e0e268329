"""Time, CPU time and peak memory of this process's descendants: the JVM and its workers."""

from __future__ import annotations

import threading
import time
from contextlib import suppress

import psutil

# Reading PSS walks a process's page tables, so sampling faster would slow the query down.
_SAMPLE_SECONDS = 0.25


class Usage:
    """Measures the body of a `with` block."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.cpu_seconds = 0.0
        self.peak_bytes = 0
        # By process, so that a worker that exits keeps the time that it was last seen with.
        self._cpu_by_pid: dict[int, float] = {}
        self._finished = threading.Event()
        self._sampler = threading.Thread(target=self._sample_until_finished)

    def __enter__(self) -> Usage:
        self._sample()
        self._cpu_before = sum(self._cpu_by_pid.values())
        self._sampler.start()
        self._started = time.perf_counter()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds = time.perf_counter() - self._started
        self._finished.set()
        self._sampler.join()
        self._sample()
        self.cpu_seconds = sum(self._cpu_by_pid.values()) - self._cpu_before

    def _sample_until_finished(self) -> None:
        while not self._finished.wait(_SAMPLE_SECONDS):
            self._sample()

    def _sample(self) -> None:
        total = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                times = process.cpu_times()
                self._cpu_by_pid[process.pid] = times.user + times.system
                # PSS divides a shared page among its users. Only Linux has it.
                memory = process.memory_full_info() if psutil.LINUX else process.memory_info()
                total += getattr(memory, "pss", memory.rss)
        self.peak_bytes = max(self.peak_bytes, total)
