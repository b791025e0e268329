"""Starts Spark as an operator would: by its own scripts, without `bowstring.configure`."""

import shlex
import socket
import sys
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

import bowstring

PLUGIN = {
    "spark.plugins": "io.bowstring.BowstringPlugin",
    "spark.bowstring.enabled": "true",
    "spark.bowstring.strict": "true",
    "spark.sql.shuffle.partitions": "2",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
}


def spark_home(folder, *extra_jars):
    """The environment for a Spark in `folder`, so that its workers write nowhere else."""
    installed = Path(pyspark.__file__).parent
    for name in ("bin", "python"):
        (folder / name).symlink_to(installed / name)
    (folder / "jars").mkdir()
    for jar in (*(installed / "jars").glob("*.jar"), *extra_jars):
        (folder / "jars" / jar.name).symlink_to(jar)
    return {
        "SPARK_HOME": str(folder),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
    }


def arguments(master, settings):
    options = [f"{key}={value}" for key, value in {**PLUGIN, **settings}.items()]
    return ["--master", master, *(word for option in options for word in ("--conf", option))]


def submitted(launch, home, *words):
    """A driver whose JVM spark-submit starts with these words on its command line."""
    command_line = shlex.join([*map(str, words), "pyspark-shell"])
    return launch({**home, "PYSPARK_SUBMIT_ARGS": command_line}).start(_plain_session)


def on_local_cluster(launch, folder, settings, cores=1, megabytes=1024, executors=1):
    """A driver whose executors have JVMs of their own, and get the jar from `--jars`."""
    master = f"local-cluster[{executors},{cores},{megabytes}]"
    words = arguments(master, {"spark.executor.memory": f"{megabytes}m", **settings})
    return submitted(launch, spark_home(folder), "--jars", bowstring.jar_path(), *words)


def _plain_session():
    return SparkSession.builder.getOrCreate()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
