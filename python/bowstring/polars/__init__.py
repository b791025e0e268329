"""Polars in Spark's workers, on the driver, and through Parquet for data too large for that."""

from importlib.util import find_spec

if find_spec("polars") is None:
    raise ModuleNotFoundError(
        "Bowstring's Polars functions need Polars: pip install 'bowstring[polars]'", name="polars"
    )

from bowstring.polars.frames import from_polars, to_polars
from bowstring.polars.mapping import map_in_polars
from bowstring.polars.parquet import from_lazy_frame, to_lazy_frame
from bowstring.polars.storage import storage_options

__all__ = [
    "from_lazy_frame",
    "from_polars",
    "map_in_polars",
    "storage_options",
    "to_lazy_frame",
    "to_polars",
]
