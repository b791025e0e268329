"""Arrow-optimised functions get stock Spark's objects, and give its results, through the patch."""

import pytest
from operator_kit import FLAT, NESTED
from pyspark.sql import functions as F

import bowstring
from harness import assert_same, assert_same_error, since

pytestmark = since(4, 1)


def udf(function, return_type="string"):
    return F.udf(function, return_type, useArrow=True)


@pytest.mark.smoke
def test_every_type_there_and_back(spark, every_type, capsys):
    frames = []

    def query():
        table = every_type().select(*FLAT, *NESTED)
        echoes = [udf(lambda value: value, field.dataType)(field.name) for field in table.schema]
        frames.append(table.select(udf(lambda *values: repr(values))(*table.columns), *echoes))
        return frames[-1]

    spark.conf.set("spark.sql.session.timeZone", "Asia/Kolkata")
    assert_same(spark, query)
    bowstring.explain(frames[-1])
    assert "Worker patch arrow-udfs: applied" in capsys.readouterr().out


def test_results_that_pyspark_coerces(spark, numbers):
    as_text, as_long = udf(lambda id: id > 5), udf(lambda id: str(id), "long")
    assert_same(spark, lambda: numbers().select(as_text("id"), as_long(id="id"), udf(dict)()))


def test_a_rejected_result(spark, numbers):
    too_short = udf(lambda id: (id,), "a long, b long")
    error = assert_same_error(spark, lambda: numbers().select(too_short("id")))
    assert "AXIS_LENGTH_MISMATCH" in error


@pytest.mark.smoke
@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("spark.sql.legacy.execution.pythonUDF.pandas.conversion.enabled", "true"),
        ("spark.sql.execution.pythonUDF.arrow.concurrency.level", "2"),
    ],
    ids=["pandas", "threads"],
)
def test_explain_names_the_setting_that_keeps_pysparks_loop(spark, capsys, setting, value):
    def report():
        df = spark.range(0, 2, 1, 1).select(udf(str)("id"))
        assert [text for (text,) in df.collect()] == ["0", "1"]
        bowstring.explain(df)
        return capsys.readouterr().out

    spark.conf.set(setting, value)
    assert f"Worker patch arrow-udfs: not applied. {setting} is " in report()
    spark.conf.unset(setting)
    assert "Worker patch arrow-udfs: applied" in report()
