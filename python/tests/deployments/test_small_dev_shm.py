"""A container's 64 MB `/dev/shm`, here a private one that is full as well."""

import shutil
import subprocess
from functools import partial

import pytest
from deployment_probes import assert_healthy, metric
from pyspark.sql import functions as F
from spark_submit import on_local_cluster

from harness import python_nodes_of

pytestmark = pytest.mark.slow

IN_OWN_NAMESPACE = [
    *("unshare", "--user", "--map-root-user", "--mount", "sh", "-c"),
    'mount -t tmpfs -o size=64m tmpfs /dev/shm && fallocate -l 64M /dev/shm/full && exec "$@"',
    "sh",
]


@pytest.fixture(scope="module")
def spark(launch, tmp_path_factory):
    if not shutil.which("unshare") or subprocess.run([*IN_OWN_NAMESPACE, "true"]).returncode:
        pytest.skip("This system gives no unprivileged mount namespace")
    confined = partial(launch, launcher=IN_OWN_NAMESPACE)
    return on_local_cluster(confined, tmp_path_factory.mktemp("home"), {})


def test_shared_memory_does_not_depend_on_dev_shm(spark):
    usage = shutil.disk_usage("/dev/shm")
    assert (usage.total, usage.free) == (64 << 20, 0)
    rows = 12_000_000
    # Holding every batch keeps 96 MB of shared memory in use at once.
    df = spark.range(0, rows, 1, 1).mapInArrow(lambda batches: iter(list(batches)), "id long")
    total = df.agg(F.sum("id"))
    assert total.collect() == [(rows * (rows - 1) // 2,)]
    (node,) = python_nodes_of(total)
    assert metric(node, "sharedMemoryBytes") > usage.total
    assert_healthy(spark)
