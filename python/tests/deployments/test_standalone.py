"""A standalone cluster with the jar in Spark's `jars` folder, and two hosts on loopback."""

import os
import time
from contextlib import ExitStack

import psutil
import pytest
from deployment_probes import assert_healthy, route_of, wait_until
from deployment_queries import BATCH_ROWS, numbers, sorted_rows
from driver_process import end, spawn
from pyspark import TaskContext
from spark_submit import arguments, free_port, is_listening, spark_home, submitted

import bowstring

pytestmark = pytest.mark.slow

# Spark never starts a speculative copy on the original's host, so local-cluster has none.
HOSTS = ("127.0.0.1", "127.0.0.2")
SPECULATION = {
    "spark.speculation": "true",
    "spark.speculation.quantile": "0.5",
    "spark.speculation.multiplier": "1",
    "spark.speculation.efficiency.enabled": "false",
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.cores.max": "2",
}


@pytest.fixture(scope="module")
def spark(launch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    home = spark_home(folder, bowstring.jar_path())
    port = free_port()
    master = f"spark://{HOSTS[0]}:{port}"
    with ExitStack() as daemons:

        def start(role, host, *words):
            command = [folder / "bin" / "spark-class", f"org.apache.spark.deploy.{role}"]
            command += ["--host", host, "--webui-port", "0", *words]
            options = {**home, "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"}
            daemons.callback(end, spawn(command, folder / f"{role}-{host}.log", options))

        start("master.Master", HOSTS[0], "--port", str(port))
        wait_until(lambda: is_listening(port))
        for host in HOSTS:
            start("worker.Worker", host, "--cores", "1", "--memory", "1g", master)
        yield submitted(launch, home, *arguments(master, {**SPECULATION, BATCH_ROWS: "500"}))


def test_a_speculative_copy_overtakes_a_stuck_task(spark, tmp_path):
    def stick_at_first(batches):
        yield next(batches)
        task = TaskContext.get()
        if (task.partitionId(), task.attemptNumber()) == (0, 0):
            (tmp_path / "stuck").write_text(str(os.getpid()))
            time.sleep(600)
        yield from batches

    source = numbers(spark, partitions=2)
    df = source.mapInArrow(stick_at_first, source.schema)
    assert sorted_rows(df) == sorted_rows(source)
    assert route_of(df) == "shared memory"

    stuck = int((tmp_path / "stuck").read_text())
    wait_until(lambda: not psutil.pid_exists(stuck))
    assert_healthy(spark)
