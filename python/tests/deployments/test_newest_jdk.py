"""A query on the newest JDK that this Spark supports.

`BOWSTRING_JDK_21` or `BOWSTRING_JDK_25` names the JDK's home.
"""

import os

import pytest
from deployment_probes import assert_healthy
from deployment_queries import OPERATORS, numbers

from harness import SPARK_MINOR, assert_same, start_session

NEWEST = "21" if SPARK_MINOR < (4, 2) else "25"
VARIABLE = f"BOWSTRING_JDK_{NEWEST}"

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(VARIABLE not in os.environ, reason=f"{VARIABLE} is not set"),
]


@pytest.fixture(scope="module")
def spark(launch):
    return launch({"JAVA_HOME": os.environ[VARIABLE]}).start(start_session)


def test_same_results_through_shared_memory(spark, tmp_path):
    assert spark._jvm.System.getProperty("java.specification.version") == NEWEST
    numbers(spark).write.parquet(str(tmp_path / "numbers"))
    table = spark.read.parquet(str(tmp_path / "numbers"))
    for operator in OPERATORS:
        assert_same(spark, lambda operator=operator: operator(table), ordered=False)
    assert_healthy(spark)
