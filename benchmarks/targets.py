"""Targets, and the ratios that they are stated in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean

from benchmarks.results import Results

# Raises KeyError if a measurement that it needs is missing.
Ratio = Callable[[Results], float]


@dataclass(frozen=True)
class Target:
    """With neither bound, a figure that is only reported."""

    description: str
    ratio: Ratio
    at_least: float | None = None
    at_most: float | None = None

    def is_met_by(self, value: float) -> bool:
        return (self.at_least is None or value >= self.at_least) and (
            self.at_most is None or value <= self.at_most
        )


def speedup(
    cases: Sequence[str],
    against: Sequence[str] = ("stock",),
    engine: str = "bowstring",
    combine: Callable[[Iterable[float]], float] = geometric_mean,
) -> Ratio:
    """How many times faster `engine` is than the fastest of `against`, case by case."""
    return lambda results: combine(
        min(results[case, other].seconds for other in against) / results[case, engine].seconds
        for case in cases
    )


def relative(case: str, to: str, quantity: str = "seconds") -> Ratio:
    """One of Bowstring's cases as a multiple of another."""
    return lambda results: float(
        getattr(results[case, "bowstring"], quantity) / getattr(results[to, "bowstring"], quantity)
    )


def against_faster_peer(subject: str, cases: Sequence[str], at_least: float) -> Target:
    return Target(
        f"{subject} against the faster peer", speedup(cases, ["stock", "comet"]), at_least
    )
