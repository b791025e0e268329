"""The chunked exchange and the hashed groups, among Spark's other operators and plan tools."""

import json

import pyarrow as pa
import pytest
from operator_kit import AQE
from pyspark.sql import functions as F

from harness import assert_same, metrics_of, nodes_of, plan_of, plugin_off

EXCHANGE, HASHED = "BowstringExchange", "BowstringHashGroups"


@pytest.fixture(autouse=True, params=["true", pytest.param("false", marks=pytest.mark.slow)])
def adaptive(request, spark):
    spark.conf.set(AQE, request.param)
    spark.conf.set("spark.bowstring.columnarGroups.minChunkRows", 2)
    spark.conf.set("spark.bowstring.columnarGroups.maxTaskBytesAsRows", 0)


def listed(df, key="k"):
    """A row for each group, with its ids in the order in which the function got them."""

    def report(group):
        ids = group["id"].to_pylist()
        return pa.table({"id": [ids[0]], "ids": [str(ids)]})

    return df.groupBy(key).applyInArrow(report, "id long, ids string")


def twice(df):
    return df.groupBy("k").applyInArrow(lambda group: pa.concat_tables([group] * 2), df.schema)


def beside_a_subquery(table):
    shared = table().repartition("k")
    return listed(shared).withColumn("most", shared.select(F.max(F.hash("*"))).scalar())


def beside_a_join(table, hint):
    shared = table().where("k is not null").repartition("k")
    joined = shared.join(table().select("k").where("id < 9").hint(hint), "k")
    return listed(shared).union(joined.selectExpr("id", "concat(k, v, s)"))


PLANS = {
    "in a subquery": lambda table: table().where(
        F.col("id") < listed(table()).select(F.max("id")).scalar()
    ),
    "beside a subquery": beside_a_subquery,
    "beside a merge join": lambda table: beside_a_join(table, "merge"),
    "beside a hash join": lambda table: beside_a_join(table, "shuffle_hash"),
    "above a join on the key": lambda table: listed(
        table().join(table().select("k").where("id < 9").hint("shuffle_hash"), "k")
    ),
    "above a join": lambda table: listed(table().join(table().select("id").hint("merge"), "id")),
    "below a join": lambda table: listed(table()).join(twice(table()).hint("merge"), "id"),
    "broadcast": lambda table: table().join(listed(table()).hint("broadcast"), "id"),
    "between limits": lambda table: twice(table().limit(300)).limit(70),
    "above a union": lambda table: listed(table().repartition("k").union(table().repartition("s"))),
    "below a coalesce": lambda table: listed(table().repartition(5, "k")).coalesce(1),
    "above a rebalance": lambda table: listed(table().hint("rebalance", "k")),
    "above a random key": lambda table: listed(table().withColumn("k", F.floor(F.rand(1) * 5))),
    "above other groups": lambda table: listed(twice(table()), "s"),
    "above a barrier": lambda table: listed(
        table().mapInArrow(lambda batches: batches, table().schema, barrier=True)
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("codegen", ["true", "false"])
@pytest.mark.parametrize("plan", PLANS)
def test_among_other_operators(spark, numbers, plan, codegen):
    spark.conf.set("spark.sql.codegen.wholeStage", codegen)
    spark.conf.set(
        "spark.sql.codegen.factoryMode", "FALLBACK" if codegen == "true" else "NO_CODEGEN"
    )
    frames = []
    # A plan is printed only up to the end of its first adaptive subquery, so its nodes are walked.
    assert_same(spark, lambda: frames.append(PLANS[plan](numbers)) or frames[-1], node="")
    assert HASHED in plan_of(frames[-1]) or nodes_of(frames[-1], HASHED)


@pytest.mark.parametrize("nothing", ["id < 0", "id + 1 < 0"])
def test_empty_input(spark, numbers, nothing):
    df = listed(numbers().where(nothing))
    assert EXCHANGE in plan_of(df)
    assert df.collect() == []


def test_input_without_partitions(spark, numbers, tmp_path):
    df = listed(spark.read.schema(numbers().schema).parquet(str(tmp_path)))
    assert EXCHANGE in plan_of(df)
    assert df.collect() == []


def test_cached_above_and_below(spark, numbers):
    with plugin_off(spark):
        expected = sorted(listed(numbers()).collect())
    cached = listed(numbers().cache()).cache()
    for _ in range(2):
        df = cached.select("*")
        assert sorted(df.collect()) == expected
    assert EXCHANGE in plan_of(df)


@pytest.mark.parametrize("form", ["true", "id + 1 > 0"], ids=["columns", "rows"])
def test_a_plan_can_be_printed_copied_and_run_again(spark, numbers, form, capsys):
    df = listed(numbers().where(form))
    rows = df.collect()
    assert metrics_of(df, EXCHANGE)["chunksWritten"] > 0
    for mode in ("formatted", "extended", "codegen", "cost"):
        df.explain(mode)
        printed = capsys.readouterr().out
        assert mode == "codegen" or (EXCHANGE in printed and HASHED in printed)
    plan = df._jdf.queryExecution().executedPlan()
    assert json.loads(plan.toJSON())
    copy = plan.clone()
    assert copy.sameResult(plan)
    assert EXCHANGE in copy.toString()
    assert copy.execute().count() == len(rows)
    assert df.collect() == rows


@pytest.mark.slow
def test_in_a_stream(spark, numbers, tmp_path):
    for _ in range(2):
        numbers().write.mode("append").parquet(str(tmp_path))

    def run(name):
        files = spark.readStream.schema(numbers().schema).option("maxFilesPerTrigger", 1)
        groups = files.parquet(str(tmp_path)).groupBy("k")
        heads = groups.applyInPandas(lambda group: group[["id"]].head(5), "id long")
        counts = heads.groupBy("id").count().writeStream.outputMode("complete")
        query = counts.format("memory").queryName(name).trigger(availableNow=True).start()
        query.awaitTermination()
        return sorted(spark.table(name).collect()), query._jsq.explainInternal(False)

    with plugin_off(spark):
        expected, _ = run("stock_heads")
    actual, plan = run("our_heads")
    assert actual == expected
    assert plan.count(EXCHANGE) == 1
