"""`mapInArrow` straight on a Parquet scan, on every engine."""

from __future__ import annotations

from statistics import geometric_mean

from benchmarks import actions
from benchmarks.case import Case
from benchmarks.engines import ENGINES
from benchmarks.map_functions import arrow_identity, arrow_rewrite
from benchmarks.results import Results
from benchmarks.suite import Suite
from benchmarks.tables import FIVE_TABLES
from benchmarks.targets import Ratio, Target, speedup

_EVERY_ENGINE = tuple(ENGINES)


def cases_of(function: str) -> list[str]:
    return [f"map/{table}-{function}" for table in FIVE_TABLES]


def _cases(table: str) -> list[Case]:
    return [
        Case(f"{table}-{name}", table, transform, action, _EVERY_ENGINE, must_accelerate=True)
        for name, transform, action in (
            ("identity", arrow_identity, actions.count),
            ("rewrite", arrow_rewrite, actions.consume),
        )
    ] + [Case(f"{table}-scan", table, action=actions.scan_columns, engines=("comet", "bowstring"))]


def _hand_off_against_comet(function: str) -> Ratio:
    def cost(results: Results, engine: str) -> float:
        # A query within noise of its scan counts as 1 ms, which keeps the mean defined.
        return geometric_mean(
            max(results[query, engine].seconds - results[scan, engine].seconds, 0.001)
            for query, scan in zip(cases_of(function), cases_of("scan"))
        )

    return lambda results: cost(results, "bowstring") / cost(results, "comet")


def _peak_memory_against_stock(function: str) -> Ratio:
    return lambda results: max(
        results[case, "bowstring"].peak_bytes / results[case, "stock"].peak_bytes
        for case in cases_of(function)
    )


def _comparisons(function: str) -> list[Target]:
    cases = cases_of(function)
    return [
        Target("against stock", speedup(cases), at_least=5),
        Target("against stock, worst table", speedup(cases, combine=min), at_least=1),
        Target("against stock with Unix sockets", speedup(cases, ["stock-unix"]), at_least=5),
        Target("against stock 4.3, pipelined", speedup(cases, ["stock-4.3"]), at_least=5),
        Target("against Comet", speedup(cases, ["comet"]), at_least=1.5),
        Target(
            "on Comet's scan, against Comet",
            speedup(cases, ["comet"], engine="bowstring-comet"),
            at_least=1.7,
        ),
        Target("time above the scan ÷ Comet's", _hand_off_against_comet(function), at_most=0.5),
        Target(
            "peak memory ÷ stock's, worst table", _peak_memory_against_stock(function), at_most=1
        ),
    ]


def _targets() -> list[Target]:
    """The bounds are for the identity. The rewriting function is reported beside each."""
    targets = []
    for identity, rewrite in zip(_comparisons("identity"), _comparisons("rewrite")):
        description = f"Identity `mapInArrow` {identity.description}"
        targets.append(Target(description, identity.ratio, identity.at_least, identity.at_most))
        targets.append(Target("… rewriting every column", rewrite.ratio))
    return targets


SUITE = Suite(
    "mapInArrow on Parquet", [case for table in FIVE_TABLES for case in _cases(table)], _targets()
)
