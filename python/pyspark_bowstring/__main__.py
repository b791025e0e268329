"""Entry point for `spark.python.use.daemon=false`, where Spark starts each worker itself."""

import os

# This comes first, as it imports PySpark with less work.
from pyspark_bowstring import main

# isort: split
from pyspark.serializers import write_int
from pyspark.util import local_connect_and_auth

if __name__ == "__main__":
    # Worker logs attribute functions pickled from any `__main__` to the module that has this name.
    __spec__.name = "pyspark.worker"  # type: ignore[union-attr]
    path = os.environ.get("PYTHON_WORKER_FACTORY_SOCK_PATH")
    address = path or int(os.environ["PYTHON_WORKER_FACTORY_PORT"])
    stream, connection = local_connect_and_auth(
        address, os.environ.get("PYTHON_WORKER_FACTORY_SECRET")
    )
    connection.settimeout(None)
    with stream:
        write_int(os.getpid(), stream)
        stream.flush()
        main(stream, stream)
