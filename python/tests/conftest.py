"""Fixtures for tests that drive the packaged jar through Py4J and real workers."""

import pytest
from pyspark import cloudpickle

from harness import no_memory_left, start_session


@pytest.fixture(scope="session")
def shared_session(tmp_path_factory):
    session = start_session({"spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse"))})
    yield session
    session.stop()


@pytest.fixture
def spark(shared_session, request):
    """The session, with the plugin on and strict.

    After the test, settings are put back and no Arrow memory may be left.
    """
    # Workers cannot import a test's module.
    cloudpickle.register_pickle_by_value(request.module)
    before = shared_session.conf.getAll
    with no_memory_left():
        yield shared_session
        shared_session.catalog.clearCache()
        for key, value in shared_session.conf.getAll.items():
            if key not in before:
                shared_session.conf.unset(key)
            elif value != before[key]:
                shared_session.conf.set(key, before[key])
