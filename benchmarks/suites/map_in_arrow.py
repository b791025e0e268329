"""`mapInArrow` straight on a Parquet scan."""

from __future__ import annotations

from dataclasses import replace

from benchmarks import actions
from benchmarks.case import Case
from benchmarks.engines import USUAL_ENGINES
from benchmarks.map_functions import arrow_identity, arrow_rewrite
from benchmarks.suite import Suite
from benchmarks.tables import FIVE_TABLES
from benchmarks.targets import Target, share_of_stock, speedup

_ENGINES = (*USUAL_ENGINES, "stock-unix", "stock-4.3-pipelined", "bowstring-comet")


def _cases_of(function: str) -> list[str]:
    return [f"map/{table}-{function}" for table in FIVE_TABLES]


def _cases(table: str) -> list[Case]:
    return [
        Case(f"{table}-{name}", table, transform, action, _ENGINES, must_accelerate=True)
        for name, transform, action in (
            ("identity", arrow_identity, actions.count),
            ("rewrite", arrow_rewrite, actions.consume_nested),
        )
    ]


def _comparisons(function: str) -> list[Target]:
    cases = _cases_of(function)
    return [
        Target("against stock", speedup(cases), at_least=5),
        Target("against stock, worst table", speedup(cases, combine=min), at_least=1),
        Target("against stock with Unix sockets", speedup(cases, ["stock-unix"]), at_least=5),
        Target("against stock 4.3, pipelined", speedup(cases, ["stock-4.3-pipelined"]), at_least=5),
        Target("against Comet", speedup(cases, ["comet"]), at_least=3),
        Target("against Comet, worst table", speedup(cases, ["comet"], combine=min), at_least=2),
        Target("against Sail", speedup(cases, ["sail"]), at_least=0.8),
        Target(
            "on Comet's scan, against Comet",
            speedup(cases, ["comet"], engine="bowstring-comet"),
            at_least=1.7,
        ),
        Target(
            "peak memory ÷ stock's, worst table",
            share_of_stock(cases, "peak_bytes", max),
            at_most=1,
        ),
    ]


def _targets() -> list[Target]:
    targets = []
    for rewrite, identity in zip(_comparisons("rewrite"), _comparisons("identity")):
        description = f"`mapInArrow` that rewrites every column, {rewrite.description}"
        targets.append(replace(rewrite, description=description))
        targets.append(replace(identity, description="… with the identity"))
    return targets


SUITE = Suite([case for table in FIVE_TABLES for case in _cases(table)], _targets())
