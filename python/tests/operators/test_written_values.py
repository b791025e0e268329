"""Spark's generated code writes its values into Arrow, and makes no rows of them."""

import pytest
from operator_kit import FLAT, MAX_BYTES, MAX_ROWS, as_seen, sample, through_arrow
from pyspark.sql import functions as F

from harness import assert_same, assert_same_outcome, nodes_of, plan_of

WRITE = "BowstringWriteValues"


@pytest.fixture(autouse=True)
def compiled(spark):
    """Spark would otherwise hide a stage that does not compile."""
    spark.conf.set("spark.sql.codegen.fallback", "false")


@pytest.mark.oldest
@pytest.mark.smoke
@pytest.mark.parametrize("limit", [(MAX_ROWS, 7), (MAX_BYTES, 1000)])
def test_every_flat_type_in_the_same_batches(spark, limit):
    spark.conf.set(*limit)
    batches = assert_same(spark, lambda: as_seen(sample(spark, FLAT)), WRITE)
    assert len(batches) > 3


def test_columns_that_cannot_be_null(spark):
    columns = ["id", "tinyint(id)", "id > 3", "float(id)", "'text'", "1.5", "x'00'", "int(null)"]
    assert_same(
        spark, lambda: as_seen(spark.range(9).selectExpr(*columns).toDF(*"abcdefgh")), WRITE
    )


@pytest.mark.parametrize("step", ["explode", "join", "aggregate", "rollup", "limit"])
def test_operators_that_give_many_rows_at_once_keep_their_order(spark, step):
    spark.conf.set(MAX_ROWS, 7)

    def query():
        ids = spark.range(30, numPartitions=1).selectExpr("id", "string(id % 3) text")
        steps = {
            "explode": lambda: ids.withColumn("each", F.expr("explode(sequence(0, id))")),
            "join": lambda: ids.join(F.broadcast(ids.toDF("other", "text")), "text"),
            "aggregate": lambda: ids.groupBy("id").agg(F.count("text"), F.avg("id")),
            "rollup": lambda: ids.rollup("id", "text").count(),
            "limit": lambda: ids.limit(17),
        }
        return as_seen(steps[step]())

    assert_same(spark, query, WRITE)


def test_it_ends_a_stage(spark):
    df = through_arrow(sample(spark, FLAT))
    df.collect()
    stages = nodes_of(df, "WholeStageCodegen")
    assert WRITE in [stage.child().nodeName() for stage in stages]


def test_a_stage_that_is_too_large_to_compile_gives_rows(spark):
    spark.conf.set("spark.sql.codegen.hugeMethodLimit", 10)
    assert_same(spark, lambda: as_seen(sample(spark, FLAT)), WRITE)


def test_an_error_is_sparks(spark):
    def query():
        ids = spark.range(30, numPartitions=1)
        return through_arrow(ids.selectExpr("10 / (id - 20)", "int(concat(id, 'x'))"))

    assert_same_outcome(spark, query, error="CAST_INVALID_INPUT", node=WRITE)


def test_one_stage_that_a_task_reads_twice(spark):
    spark.conf.set(MAX_ROWS, 4)

    def query():
        mapped = through_arrow(spark.range(20, numPartitions=2).selectExpr("id * 2 a"))
        return mapped.crossJoin(mapped.toDF("b").hint("shuffle_replicate_nl")).coalesce(1)

    assert_same(spark, query, WRITE)


def test_nested_values_and_sorted_rows_stay_rows(spark):
    ids = spark.range(5)
    for rows in (ids.selectExpr("array(id)"), ids.sortWithinPartitions(F.desc("id"))):
        assert WRITE not in plan_of(through_arrow(rows))
