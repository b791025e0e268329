"""Columns go round filters, computed columns and broadcast joins, which stay Spark's."""

import pandas as pd
import pytest
from operator_kit import AQE, MAX_ROWS, READER_ROWS, as_seen, through_arrow
from pyspark.sql import functions as F

from harness import assert_same, assert_same_outcome, nodes_of, plan_of

CARRY = "BowstringCarryColumns"


@pytest.fixture(params=["decoded", "spark", "python"])
def source(request, spark, every_type):
    """Every type, in each kind of vector."""
    spark.conf.set(READER_ROWS, 16)
    if request.param == "spark":
        spark.conf.set("spark.bowstring.parquetDecoder.enabled", "false")

    def table():
        columns = every_type().drop("variant", "rare", "collated")
        return through_arrow(columns) if request.param == "python" else columns

    return table


@pytest.mark.oldest
@pytest.mark.smoke
def test_every_type_behind_a_filter_and_a_computed_column(spark, source):
    spark.conf.set(MAX_ROWS, 7)

    def query():
        table = source().where("id % 3 > 0").withColumnRenamed("string", "text")
        return as_seen(
            table.withColumn("new", F.expr("struct(id * 2, upper(text), get(longs, 0))"))
        )

    assert_same(spark, query, CARRY)


@pytest.mark.parametrize("condition", ["id >= 0", "id between 3 and 28", "id = 15", "id % 50 < 0"])
def test_runs_of_rows(spark, source, condition):
    assert_same(spark, lambda: as_seen(source().where(f"if({condition}, 1, 0) = 1")), CARRY)


def test_long_runs_with_gaps(spark, numbers):
    assert_same(spark, lambda: as_seen(numbers().where("id % 100 > 0")), CARRY)


def test_the_filter_sees_only_the_columns_that_it_needs(spark, numbers):
    df = through_arrow(numbers().where("k > 2").withColumn("twice", F.col("v") * 2))
    df.collect()
    (node,) = nodes_of(df, "Filter")
    assert list(node.schema().fieldNames()) == ["k", "v", "row_in_batch"]


@pytest.mark.parametrize("codegen", ["true", "false"])
@pytest.mark.parametrize("how", ["inner", "left", "left_semi", "left_anti", "flipped"])
def test_the_streamed_side_of_a_broadcast_join(spark, numbers, how, codegen):
    spark.conf.set(READER_ROWS, 100)
    spark.conf.set("spark.sql.codegen.wholeStage", codegen)

    def query():
        small = F.broadcast(spark.range(9).selectExpr("int(id % 4) k", "repeat('x', int(id)) tag"))
        # Without whole stages, only a Python operator gives columns.
        large = through_arrow(numbers())
        joined = (
            small.join(large, "k", "right") if how == "flipped" else large.join(small, "k", how)
        )
        return as_seen(joined.where("id % 5 > 0"))

    assert_same(spark, query, CARRY)


def test_a_join_that_makes_more_rows_than_a_batch_holds(spark, numbers):
    def query():
        many = F.broadcast(spark.range(40_000).selectExpr("int(id % 2) k", "id other"))
        return through_arrow(numbers().where("id < 9").join(many, "k"))

    assert_same(spark, query, CARRY)


def test_nondeterministic_columns_and_subqueries(spark, numbers):
    numbers().createOrReplaceTempView("numbers")
    query = """SELECT *, rand(7) r, monotonically_increasing_id() n, input_file_name() file
        FROM numbers WHERE rand(3) < 0.5 AND v > (SELECT avg(k) FROM numbers)"""
    assert_same(spark, lambda: as_seen(spark.sql(query)), CARRY)


@pytest.mark.parametrize("columns", [4, 120])
def test_conditions_are_checked_in_sparks_order(spark, parquet_of, columns):
    """Only in whole stages is the cast checked before the null of the other column."""
    filler = [f"id + {index} c{index}" for index in range(columns)]
    values = ["if(id = 5, 'x', string(id)) text", "nullif(id, 5) other", *filler]
    table = parquet_of(spark.range(10, numPartitions=1).selectExpr(*values))

    def query():
        return as_seen(table.where("int(text) >= 0 and other + 1 > 0"))

    assert_same_outcome(spark, query, error="CAST_INVALID_INPUT", when=columns < 100, node=CARRY)


def test_an_error_fails_only_a_query_that_reads_so_far(spark, many_ids):
    spark.conf.set(READER_ROWS, 400_000)

    def query():
        table = many_ids().selectExpr("id", "1 / (id - 16000) inverse")
        slowly = F.udf(lambda id: id, "long", useArrow=False)
        return table.withColumn("copy", slowly(F.concat("id", F.lit("x" * 2000)))).limit(1)

    assert_same(spark, query, "Bowstring")


def test_columns_that_pass_two_scalar_functions(spark, numbers):
    @F.pandas_udf("double")
    def halve(values: pd.Series) -> pd.Series:
        return values / 2

    def query():
        first = numbers().where("k > 1").withColumn("half", halve("v")).where("id % 2 = 0")
        return first.withColumn("more", halve(F.col("half") + F.col("k")))

    assert_same(spark, query, CARRY)


@pytest.mark.parametrize("adaptive", ["true", "false"])
def test_an_exchange_above_is_still_reused(spark, numbers, adaptive):
    spark.conf.set(AQE, adaptive)
    table = through_arrow(numbers().where("k > 2").withColumn("w", F.col("v") * 2)).repartition("k")
    df = table.union(table)
    df.collect()
    assert CARRY in plan_of(df)
    assert "ReusedExchange" in plan_of(df)


def test_the_setting_turns_it_off(spark, numbers):
    spark.conf.set("spark.bowstring.carryColumns.enabled", "false")
    df = through_arrow(numbers().where("k > 2"))
    assert len(df.collect()) == numbers().where("k > 2").count()
    assert CARRY not in plan_of(df)
