"""The hand-over through Parquet, on local files and on an S3 server on loopback."""

import traceback
from datetime import datetime

import boto3
import polars as pl
import pytest
from moto.server import ThreadedMotoServer
from polars.testing import assert_frame_equal

from bowstring.polars import from_lazy_frame, storage_options, to_lazy_frame, to_polars
from bowstring.polars.locations import Location
from bowstring.polars.parquet import scan_parts, sink
from collect_checks import EVERY_TYPE

AWKWARD = "a b[1]*{c,d}%20?#=é"


@pytest.mark.smoke
def test_round_trip_keeps_types_and_order_at_an_awkward_path(spark, tmp_path):
    spark.conf.set("spark.sql.session.timeZone", "Asia/Kolkata")
    df = spark.range(0, 24, 1, 4).selectExpr(*EVERY_TYPE, "timestamp'9000-01-01' AS `far.off`")
    df = df.drop("nothing")  # Parquet in Spark 4.0 has no void type.
    frame = to_lazy_frame(df, tmp_path / AWKWARD)
    assert spark.conf.get("spark.sql.parquet.outputTimestampType") == "INT96"
    assert_frame_equal(frame.collect(), to_polars(df))
    back = from_lazy_frame(spark, frame.drop("pairs"), f"file://{tmp_path}/new/{AWKWARD}.parquet")
    assert back.collect() == df.drop("pairs").collect()


def test_projection_and_filter_reach_the_scan(spark, tmp_path):
    df = spark.range(9).selectExpr("id", "-id AS negated", "make_dt_interval(1) AS needs_cast")
    query = to_lazy_frame(df, tmp_path / "t").filter(pl.col("id") > 6).select("negated")
    assert "PROJECT 2/3 COLUMNS" in query.explain()
    assert "SELECTION" in query.explain()
    assert query.collect()["negated"].to_list() == [-7, -8]


def test_no_rows(spark, tmp_path):
    frame = to_lazy_frame(spark.range(0), tmp_path / "t")
    assert frame.collect().shape == (0, 1)
    assert from_lazy_frame(spark, frame, tmp_path / "f").collect() == []


def test_types_that_spark_cannot_read_are_cast_first(spark, tmp_path):
    wall = pl.Series([datetime(2020, 1, 1)], dtype=pl.Datetime("ns"))
    frame = pl.LazyFrame({"wall": wall, "kind": pl.Series(["a"], dtype=pl.Categorical)})
    assert from_lazy_frame(spark, frame, tmp_path / "f").collect() == [(wall[0], "a")]


def test_directory_is_replaced_only_on_request(spark, tmp_path):
    path = tmp_path / AWKWARD
    frame = to_lazy_frame(spark.range(3), path)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        to_lazy_frame(spark.range(1), path)
    with pytest.raises(IsADirectoryError):
        from_lazy_frame(spark, frame, path, overwrite=True)
    reads_itself = spark.read.parquet(Location.parse(path).for_spark_reader)
    with pytest.raises(ValueError, match="reads from it"):
        to_lazy_frame(reads_itself, path, overwrite=True)
    assert frame.collect().height == 3
    assert to_lazy_frame(spark.range(1), path, overwrite=True).collect().height == 1


def test_file_is_replaced_only_on_request_and_only_whole(spark, tmp_path):
    path = tmp_path / AWKWARD
    from_lazy_frame(spark, pl.LazyFrame({"a": [1]}), path).cache().count()
    frame = pl.scan_parquet(path, glob=False)
    with pytest.raises(FileExistsError, match="overwrite=True"):
        from_lazy_frame(spark, frame, path)
    failing = frame.select((pl.col("a") * 300).cast(pl.Int8))
    with pytest.raises(pl.exceptions.InvalidOperationError):
        from_lazy_frame(spark, failing, path, overwrite=True)
    assert list(tmp_path.iterdir()) == [path]
    doubled = frame.select(pl.col("a") * 2)
    assert from_lazy_frame(spark, doubled, path, overwrite=True).collect() == [(2,)]


def test_bad_arguments(spark, tmp_path):
    with pytest.raises(ValueError, match="hidden"):
        from_lazy_frame(spark, pl.LazyFrame({"a": [1]}), tmp_path / "_f")
    with pytest.raises(TypeError, match=r"LazyFrame, not polars\.DataFrame"):
        from_lazy_frame(spark, pl.DataFrame({"a": [1]}), tmp_path / "f")


@pytest.fixture
def s3_options(spark):
    """Options for a bucket on a local server, derived from the session's Hadoop settings."""
    server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    boto3.client(
        "s3",
        endpoint_url=endpoint,
        region_name="us-east-1",
        aws_access_key_id="test-key",
        aws_secret_access_key="test-secret",
    ).create_bucket(Bucket="bucket")
    spark.conf.set("fs.s3a.endpoint", endpoint)
    spark.conf.set("fs.s3a.endpoint.region", "us-east-1")
    spark.conf.set("fs.s3a.access.key", "test-key")
    spark.conf.set("fs.s3a.secret.key", "test-secret")
    options = storage_options(spark, "s3a://bucket/data")
    assert options == {
        "aws_endpoint_url": endpoint,
        "aws_allow_http": "true",
        "aws_region": "us-east-1",
        "aws_access_key_id": "test-key",
        "aws_secret_access_key": "test-secret",
    }
    yield options
    server.stop()


# PySpark ships without Hadoop's S3 connector, so these cover the Polars half of the hand-over.
def test_s3_parts_are_scanned_in_task_order(s3_options):
    directory = f"s3a://bucket/{AWKWARD}"
    names = {task: f"part-{task:05}-c000.parquet" for task in (100_000, 99_999, 2)}
    for task, name in names.items():
        sink(pl.LazyFrame({"task": [task]}), Location.parse(f"{directory}/{name}"), s3_options)
    frame = scan_parts(Location.parse(directory), list(names.values()), s3_options)
    assert frame.collect()["task"].to_list() == [2, 99_999, 100_000]


def test_s3_error_holds_no_secret(s3_options):
    # The server's reply repeats the name of the missing bucket.
    with pytest.raises(OSError, match=r"NoSuchBucket|404") as raised:
        sink(pl.LazyFrame({"a": [1]}), Location.parse("s3a://test-secret/f"), s3_options)
    assert "test-secret" not in "".join(traceback.format_exception(raised.type, raised.value, None))
