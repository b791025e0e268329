"""Functions and queries that the deployment tests share. Workers get them by value."""

from pyspark.sql import functions as F

BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch"


def numbers(spark, rows=3000, partitions=1):
    return spark.range(0, rows, 1, partitions).selectExpr(
        "id", "int(id % 3) AS part", "if(id % 7 = 0, null, concat('é', id)) AS text"
    )


def passed_through(df):
    return df.mapInArrow(lambda batches: batches, df.schema)


def as_seen(df):
    """A row for each of `df`'s, with the schema and the values that Python was given."""

    def describe(batches):
        import pyarrow as pa

        for batch in batches:
            batch.validate(full=True)
            rows = [repr(row) for row in batch.to_pylist()]
            yield pa.record_batch({"schema": [str(batch.schema)] * len(rows), "row": rows})

    return df.mapInArrow(describe, "schema string, row string")


def with_successor(df):
    return df.withColumn("next", F.pandas_udf(lambda ids: ids + 1, "long")("id"))


def first_of_each_part(df):
    return df.groupBy("part").applyInPandas(lambda group: group.nsmallest(2, "id"), df.schema)


def sorted_rows(df):
    return sorted(map(repr, df.collect()))


OPERATORS = (passed_through, with_successor, first_of_each_part)
