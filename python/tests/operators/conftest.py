"""Tables that the operator suites share, and the routes by which batches travel."""

import pytest
from operator_kit import ROUTES, sample


@pytest.fixture(scope="session")
def parquet_of(shared_session, tmp_path_factory):
    """Writes a DataFrame to a new folder, and returns a DataFrame that reads it."""

    def write(df):
        path = str(tmp_path_factory.mktemp("table") / "data")
        df.write.parquet(path)
        return shared_session.read.schema(df.schema).parquet(path)

    return write


@pytest.fixture(scope="session")
def every_type(shared_session, parquet_of):
    """Every type that Parquet holds and Python can be sent. Each call plans a new scan."""
    table = parquet_of(sample(shared_session))
    return lambda: table.select("*")


@pytest.fixture(scope="session")
def numbers(shared_session, parquet_of):
    """1,000 rows in one file: id, a key k with nulls, a double v, and a string s with nulls."""
    table = parquet_of(
        shared_session.range(1000, numPartitions=1).selectExpr(
            "id",
            "nullif(int(id % 7), 6) k",
            "id / 4 v",
            "if(id % 11 = 3, null, repeat('é', int(id % 13))) s",
        )
    )
    return lambda: table.select("*")


@pytest.fixture(scope="session")
def many_ids(shared_session, parquet_of):
    """400,000 consecutive ids in one file: several times the smallest shared memory."""
    table = parquet_of(shared_session.range(400_000, numPartitions=1))
    return lambda: table.select("*")


@pytest.fixture(params=list(ROUTES))
def route(request, spark):
    for key, value in ROUTES[request.param].items():
        spark.conf.set(key, value)
    return request.param
