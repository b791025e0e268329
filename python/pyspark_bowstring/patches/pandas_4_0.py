"""PySpark 4.0 and 4.1, which convert in the methods of their serializers."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
from pyspark.sql.pandas import serializers
from pyspark.sql.pandas.types import from_arrow_type, is_variant

from pyspark_bowstring.conversion import dataframes
from pyspark_bowstring.conversion.gc_pause import without_collections
from pyspark_bowstring.conversion.to_arrow import WriteRules
from pyspark_bowstring.conversion.to_pandas import Dialect, ReadRules
from pyspark_bowstring.patches.recent_results import remember_recent

# pandas UDFs use these with default settings: structs as dicts, arrays as NumPy arrays, and types
# taken from the Arrow schema.
_SERIALIZERS = (
    "ArrowStreamPandasUDFSerializer",
    "GroupPandasUDFSerializer",
    "GroupPandasIterUDFSerializer",
    "CogroupPandasUDFSerializer",
    "ApplyInPandasWithStateSerializer",
    "TransformWithStateInPandasSerializer",
    "TransformWithStateInPandasInitStateSerializer",
)


def replacements(worker: Mapping[str, Any], release: tuple[int, ...]) -> dict[str, Any]:
    return {
        name: _with_bulk_conversion(worker[name], release)
        for name in _SERIALIZERS
        if name in worker
    }


def _with_bulk_conversion(serializer: Any, release: tuple[int, ...]) -> type:
    plan_struct = remember_recent(_plan_struct)
    spark_type_of = remember_recent(functools.partial(from_arrow_type, prefer_timestamp_ntz=True))

    class BulkSerializer(serializer):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **named: Any) -> None:
            super().__init__(*arguments, **named)
            self.read_column = dataframes.read_series
            self._read_rules = ReadRules(Dialect.CLASSIC, self._timezone)
            self._write_rules = WriteRules(self._timezone, self._safecheck)

        @without_collections
        def arrow_to_pandas(self, column: Any, *index: int) -> Any:
            if not (self._df_for_struct and pa.types.is_struct(column.type)):
                result = self.read_column(column, column._name, self._read_rules)
            elif is_variant(column.type):
                result = None
            else:
                result = dataframes.read_dataframe(
                    column, self._read_rules, self._stock_field_to_pandas
                )
            return super().arrow_to_pandas(column, *index) if result is None else result

        def _stock_field_to_pandas(self, position: int, field: Any) -> Any:
            index = (position,) if release >= (4, 1) else ()
            return serializers.ArrowStreamPandasSerializer.arrow_to_pandas(self, field, *index)

        @without_collections
        def _create_array(
            self, series: Any, arrow_type: Any, spark_type: Any = None, arrow_cast: bool = False
        ) -> Any:
            if spark_type is None:
                array = dataframes.write_series(series, arrow_type, self._write_rules)
                if array is not None:
                    return array
                # Saves PySpark from deriving it again, which pays for the attempt above.
                spark_type = None if arrow_type is None else spark_type_of(arrow_type)
            return super()._create_array(series, arrow_type, spark_type, arrow_cast)

        @without_collections
        def _create_struct_array(self, dataframe: Any, struct: Any, **spark_type: Any) -> Any:
            if not any(spark_type.values()):
                writer, layout = plan_struct(struct, release, by_name=self._assign_cols_by_name)
                fall_back = functools.partial(self._stock_field_to_arrow, struct)
                children = writer.write(dataframe, self._write_rules, fall_back)
                if children is not None:
                    return pa.StructArray.from_arrays(children, **layout)
            return super()._create_struct_array(dataframe, struct, **spark_type)

        def _stock_field_to_arrow(self, struct: Any, position: int, series: Any) -> Any:
            return super()._create_array(series, struct[position].type, None, self._arrow_cast)

    return BulkSerializer


def _plan_struct(
    struct: pa.StructType, release: tuple[int, ...], *, by_name: bool
) -> tuple[dataframes.DataFrameWriter, dict[str, Any]]:
    """A writer of the struct's children, and the arguments that put them together."""
    writer = dataframes.DataFrameWriter(
        [field.name for field in struct], [field.type for field in struct], by_name=by_name
    )
    # 4.0 sends every field as nullable.
    return writer, {"fields": list(struct)} if release >= (4, 1) else {"names": writer.names}
