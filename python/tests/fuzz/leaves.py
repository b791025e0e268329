"""The types without children, each with its edge values and the SQL that builds it."""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from pyspark.ml.linalg import Vectors, VectorUDT
from pyspark.sql import types

from harness import SPARK_MINOR


@dataclass(frozen=True)
class Leaf:
    """`sql` turns a value of `stored`, which Python can pickle, into one of the type itself.

    pandas or Python cannot hold the `extremes`, so only some tables have them.
    """

    stored: types.DataType
    edges: list
    draw: Callable
    sql: str = "{}"
    extremes: tuple = ()
    since: tuple = (4, 0)
    not_in: tuple = ()
    weight: float = 1
    is_key: bool = True
    is_map_key: bool = False


_FILES = ("parquet", "orc")
_DAY = 86_400_000_000
# The clocks change at these instants in Los Angeles and on Lord Howe Island.
_INSTANTS = [0, -1, 1, 1_710_064_799_999_999, 1_710_064_800_000_000, 1_730_624_400_000_000]
_INSTANTS += [1_712_415_600_000_000, -2_208_988_800_000_001]
_FAR_INSTANTS = (-719_161 * _DAY, 2_932_895 * _DAY, -141_428 * _DAY)
_TEXTS = [
    "",
    " ",
    "a",
    "A",
    "a ",
    "é",
    "\0",
    "日本語",
    "🙂",
    "null",
    "seven77",
    "eight888",
    "x" * 300,
]
_JSON = ["null", "1", '"a"', "{}", "[]", '{"a":[1,2.5,null],"b":{"c":"é"}}', "1e300", "true"]


def _integer(stored, bits, **options):
    low, high = -(1 << bits - 1), (1 << bits - 1) - 1
    return Leaf(stored, [0, 1, -1, low, high], lambda rng: rng.randint(low, high), **options)


def _floating(stored, largest, smallest):
    edges = [0.0, -0.0, math.nan, math.inf, -math.inf, largest, -largest, smallest]
    return Leaf(stored, edges, lambda rng: rng.uniform(-1e6, 1e6), weight=2)


def _decimal(precision, scale):
    def of(unscaled):
        return Decimal(f"{unscaled}e-{scale}")

    top = 10**precision - 1
    edges = [0, 1, -1, top, -top, *(n for n in (2**31, 2**63, -(2**63) - 1, 2**64) if abs(n) < top)]
    return Leaf(
        types.DecimalType(precision, scale),
        list(map(of, edges)),
        lambda rng: of(rng.randint(-top, top) // 10 ** rng.randrange(precision)),
        weight=0.4,
    )


def _text(rng):
    length = rng.choice([1, 3, 8, 20, 70]) if rng.random() > 0.003 else 70_000
    return "".join(rng.choices("abAB é語🙂", k=length))


def _instant(sql):
    return Leaf(
        types.LongType(), _INSTANTS, lambda rng: rng.randint(-(2**51), 2**51), sql, _FAR_INSTANTS
    )


def _point(rng):
    return struct.pack("<BIdd", 1, 1, rng.uniform(-180, 180), rng.uniform(-90, 90))


def _spatial(sql):
    origin = struct.pack("<BIdd", 1, 1, 0, 0)
    return Leaf(
        types.BinaryType(),
        [origin],
        _point,
        sql,
        since=(4, 1),
        not_in=_FILES,
        weight=0.2,
        is_key=False,
    )


_ALL = {
    "boolean": Leaf(types.BooleanType(), [True, False], lambda rng: rng.random() < 0.5, weight=2),
    "byte": _integer(types.ByteType(), 8),
    "short": _integer(types.ShortType(), 16),
    "int": _integer(types.IntegerType(), 32, weight=2, is_map_key=True),
    "long": _integer(types.LongType(), 64, weight=2, is_map_key=True),
    "float": _floating(types.FloatType(), 3.4028234e38, 1.4e-45),
    "double": _floating(types.DoubleType(), 1.7976931348623157e308, 5e-324),
    **{
        f"decimal({precision},{scale})": _decimal(precision, scale)
        for precision, scale in [(1, 0), (9, 2), (10, 0), (18, 18), (19, 4), (38, 0), (38, 18)]
    },
    "string": Leaf(types.StringType(), _TEXTS, _text, weight=5, is_map_key=True),
    "collated": Leaf(types.StringType("UTF8_LCASE"), _TEXTS, _text, not_in=("orc",)),
    "binary": Leaf(
        types.BinaryType(),
        [b"", b"\0", b"\xff\xfe", bytes(range(256))],
        lambda rng: rng.randbytes(rng.randrange(20)),
        weight=2,
    ),
    "date": Leaf(
        types.IntegerType(),
        [0, -1, 1, 19_782],
        lambda rng: rng.randint(-50_000, 50_000),
        "date_from_unix_date({})",
        (-719_162, 2_932_896, -141_428),
        is_map_key=True,
    ),
    "timestamp": _instant("timestamp_micros({})"),
    "timestamp_ntz": _instant("cast(timestamp_micros({}) as timestamp_ntz)"),
    "day_time": Leaf(
        types.LongType(),
        [0, 1, -1, _DAY],
        lambda rng: rng.randint(-(2**50), 2**50),
        "interval '0.000001' second * {}",
        (2**63 - 1, -(2**63) + 1),
    ),
    "year_month": _integer(types.IntegerType(), 32, sql="cast({} as interval month)", weight=0.15),
    "calendar": _integer(
        types.ShortType(),
        16,
        sql="make_interval(0, {0}, 0, {0}, 0, 0, {0})",
        not_in=_FILES,
        weight=0.15,
        is_key=False,
    ),
    "time": Leaf(
        types.StringType(),
        ["00:00:00", "23:59:59.999999"],
        lambda rng: f"{rng.randrange(24):02}:{rng.randrange(60):02}:07.{rng.randrange(10**6):06}",
        "cast({} as time)",
        since=(4, 1),
        not_in=("orc",),
        weight=0.6,
    ),
    "void": Leaf(types.NullType(), [None], lambda rng: None, not_in=_FILES, weight=0.4),
    "variant": Leaf(
        types.StringType(),
        _JSON,
        lambda rng: f'{{"k{rng.randrange(9)}":{rng.random()}}}',
        "parse_json({})",
        not_in=("orc",),
        weight=0.6,
        is_key=False,
    ),
    "vector": Leaf(
        VectorUDT(),
        [Vectors.dense([]), Vectors.sparse(4, [1], [2.0])],
        lambda rng: Vectors.dense([rng.random(), 1.0]),
        weight=0.2,
        is_key=False,
    ),
    "geometry": _spatial("st_geomfromwkb({})"),
    "geography": _spatial("st_geogfromwkb({})"),
}

LEAVES = {name: leaf for name, leaf in _ALL.items() if leaf.since <= SPARK_MINOR}
# Spark's cache is read as columns only when every column has one of these types.
PRIMITIVES = ("boolean", "byte", "short", "int", "long", "float", "double")
