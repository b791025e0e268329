"""Column chunks and spilled groups, under settings that hold for a whole application."""

import zlib

import pyarrow as pa
import pytest
from deployment_queries import numbers

from harness import assert_same, metrics_of, start_session

pytestmark = pytest.mark.slow

CODEC = "spark.io.compression.codec"
CONFIGURATIONS = {
    "zstd": {CODEC: "zstd"},
    "snappy": {CODEC: "snappy"},
    "lzf": {CODEC: "lzf"},
    "uncompressed": {"spark.shuffle.compress": "false", "spark.shuffle.spill.compress": "false"},
    "off-heap": {"spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "256m"},
    "a writer that sorts": {
        "spark.shuffle.sort.bypassMergeThreshold": "0",
    },
}


@pytest.fixture(scope="module")
def driver(launch):
    return launch()


@pytest.fixture(params=CONFIGURATIONS)
def spark(request, driver):
    configuration = {
        "spark.bowstring.columnarGroups.maxRowsInMemory": "20000",
        "spark.sql.adaptive.coalescePartitions.enabled": "false",
        "spark.unsafe.exceptionOnMemoryLeak": "true",
        **CONFIGURATIONS[request.param],
    }
    return driver.start(start_session, configuration)


def test_same_groups(spark):
    def digest(group):
        return pa.table({"seen": [zlib.crc32(repr(group.to_pydict()).encode())]})

    def query():
        frames.append(numbers(spark, 200_000, 2).groupBy("part").applyInArrow(digest, "seen long"))
        return frames[-1]

    frames = []
    assert_same(spark, query, "BowstringHashGroups")
    assert metrics_of(frames[-1], "BowstringExchange")["chunksWritten"] > 0
    assert metrics_of(frames[-1], "BowstringHashGroups")["spillSize"] > 0
