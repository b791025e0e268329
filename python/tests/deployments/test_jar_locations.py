"""Wherever the jar is installed, workers import Bowstring's Python half from it."""

import shutil
import sys
from contextlib import closing

import pyarrow as pa
import pytest
from deployment_probes import assert_healthy
from spark_submit import arguments, spark_home, submitted

import bowstring

CLUSTER = "local-cluster[1,1,1024]"


def assert_workers_use(spark, jar_name):
    def locate(batches):
        yield pa.record_batch({"file": [sys.modules["pyspark_bowstring"].__file__]})

    (row,) = spark.range(0, 1, 1, 1).mapInArrow(locate, "file string").collect()
    assert row.file.endswith(f"{jar_name}/python/pyspark_bowstring/__init__.py")
    assert_healthy(spark)


@pytest.fixture
def jar(tmp_path):
    (tmp_path / "with a space").mkdir()
    return shutil.copy(bowstring.jar_path(), tmp_path / "with a space" / "bow string.jar")


@pytest.mark.parametrize("master", ["local[1]", pytest.param(CLUSTER, marks=pytest.mark.slow)])
def test_extra_class_path_with_a_space(launch, tmp_path, jar, master):
    class_paths = {f"spark.{side}.extraClassPath": jar for side in ("driver", "executor")}
    with closing(
        submitted(launch, spark_home(tmp_path), *arguments(master, class_paths))
    ) as driver:
        driver.call(assert_workers_use, jar_name=str(jar))


@pytest.mark.slow
def test_jars_option_with_a_space(launch, tmp_path, jar):
    words = ["--jars", jar, *arguments(CLUSTER, {})]
    with closing(submitted(launch, spark_home(tmp_path), *words)) as driver:
        driver.call(assert_workers_use, jar_name="string.jar")


@pytest.mark.slow
def test_packages_option(launch, tmp_path, jar):
    # Only this folder is searched, in place of a Maven repository.
    (tmp_path / "ivy.xml").write_text(
        '<ivysettings><settings defaultResolver="folder"/><resolvers><filesystem name="folder">'
        f'<artifact pattern="{tmp_path}/[artifact]-[revision].[ext]"/>'
        "</filesystem></resolvers></ivysettings>"
    )
    shutil.copy(jar, tmp_path / "bowstring-1.jar")
    ivy = {"spark.jars.ivySettings": tmp_path / "ivy.xml", "spark.jars.ivy": tmp_path / "ivy"}
    words = ["--packages", "io.bowstring:bowstring:1", *arguments(CLUSTER, ivy)]
    with closing(submitted(launch, spark_home(tmp_path), *words)) as driver:
        driver.call(assert_workers_use, jar_name="io.bowstring_bowstring-1.jar")
