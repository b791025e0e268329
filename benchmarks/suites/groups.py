"""Grouped, cogrouped, aggregate and window functions, with the shuffle that feeds them."""

from __future__ import annotations

from collections.abc import Callable

from pyspark.sql import DataFrame

from benchmarks import actions
from benchmarks import group_queries as queries
from benchmarks.case import Case
from benchmarks.engines import USUAL_ENGINES
from benchmarks.suite import Suite
from benchmarks.tables import sized
from benchmarks.targets import Target, share_of_stock, speedup

_Query = Callable[[DataFrame], DataFrame]

_PEERS = ("stock", "comet")
_WITHOUT_SAIL = (*_PEERS, "bowstring")
_AGAINST_STOCK = ("stock", "bowstring")


def _lineitem(name: str, rows: int, query: _Query, engines: tuple[str, ...]) -> Case:
    table = sized("lineitem", rows)
    return Case(f"lineitem-{name}", table, lambda df: query(queries.by_part(df)), engines=engines)


def _nested(name: str, rows: int, query: _Query, engines: tuple[str, ...]) -> Case:
    table = sized("nested-groups", rows)
    return Case(f"nested-{name}", table, query, actions.consume_nested, engines)


# Each has 1,000 groups, and rows enough to take stock Spark about 4 to 8 seconds on two cores:
# fewer where pandas makes an object of each value, more where the query reads few columns.
_LARGE = [
    _lineitem("arrow", 3_000_000, queries.grouped_arrow, USUAL_ENGINES),
    _lineitem("pandas", 600_000, queries.grouped_pandas, _WITHOUT_SAIL),
    _lineitem("cogroup", 3_000_000, queries.cogrouped_lineitem, _WITHOUT_SAIL),
    _lineitem("aggregate", 9_000_000, queries.aggregate_lineitem, USUAL_ENGINES),
    _lineitem("window", 3_000_000, queries.window_lineitem, USUAL_ENGINES),
    _nested("arrow", 2_000_000, queries.grouped_arrow, USUAL_ENGINES),
    _nested("pandas", 300_000, queries.grouped_pandas, _WITHOUT_SAIL),
    _nested("cogroup", 2_000_000, queries.cogrouped_arrow, _WITHOUT_SAIL),
    _nested("aggregate", 4_000_000, queries.aggregate_readings, USUAL_ENGINES),
    _nested("window", 2_000_000, queries.window_readings, USUAL_ENGINES),
]
_SMALL = [
    Case("small-pandas", "small-groups", queries.grouped_pandas, engines=_AGAINST_STOCK),
    Case("small-arrow", "small-groups", queries.grouped_arrow, engines=_AGAINST_STOCK),
    Case("small-cogroup", "small-groups", queries.cogrouped_arrow, engines=_AGAINST_STOCK),
]
_SHAPES = {
    "100 rows": Case("100-rows", "tiny-groups", queries.grouped_arrow, engines=_AGAINST_STOCK),
    "All keys distinct": Case(
        "distinct-keys", "distinct-keys", queries.grouped_arrow, engines=_AGAINST_STOCK
    ),
    "One key with 90% of the rows": Case(
        "skewed", "skewed-groups", queries.grouped_arrow, engines=_AGAINST_STOCK
    ),
    "2,000 partitions": Case(
        "2000-partitions",
        "small-groups",
        queries.grouped_arrow,
        engines=_AGAINST_STOCK,
        settings={"spark.sql.shuffle.partitions": "2000"},
    ),
}
_CASES = [*_LARGE, *_SMALL, *_SHAPES.values()]


def _large_targets(table: str, label: str) -> list[Target]:
    def against_peers(subject: str, name: str) -> Target:
        description = f"{subject}, {label}, against the faster of stock and Comet"
        return Target(description, speedup([f"groups/{table}-{name}"], _PEERS), 2.2)

    def against_sail(name: str) -> Target:
        return Target("… against Sail", speedup([f"groups/{table}-{name}"], ["sail"]), 1)

    return [
        against_peers("`applyInArrow`", "arrow"),
        against_peers("`applyInPandas`", "pandas"),
        against_peers("`cogroup`", "cogroup"),
        against_peers("Aggregate UDF", "aggregate"),
        against_sail("aggregate"),
        against_peers("Window UDF", "window"),
        against_sail("window"),
    ]


def _against_stock(subject: str, name: str, at_least: float) -> Target:
    return Target(f"{subject}, against stock", speedup([f"groups/{name}"]), at_least)


SUITE = Suite(
    _CASES,
    [
        *_large_targets("lineitem", "`lineitem`"),
        *_large_targets("nested", "nested columns"),
        _against_stock("`applyInPandas`, 20,000 groups of 20 rows", "small-pandas", 8),
        _against_stock("`applyInArrow`, 20,000 groups of 20 rows", "small-arrow", 4),
        _against_stock("`cogroup`, 20,000 groups of 20 rows", "small-cogroup", 4),
        *(_against_stock(shape, case.name, 1) for shape, case in _SHAPES.items()),
        Target(
            "Bytes shuffled against stock, in the worst case",
            share_of_stock([f"groups/{case.name}" for case in _CASES], "shuffled_bytes", max),
            at_most=1,
        ),
    ],
    shows_shuffle=True,
)
