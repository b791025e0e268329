"""Runs a test in another process when its `spark` fixture is a `Driver`.

There, `spark` is that driver's session. The test's other arguments are pickled.
"""

import inspect
from contextlib import ExitStack, closing

import pytest
from driver_process import Driver


def pytest_pyfunc_call(pyfuncitem):
    driver = pyfuncitem.funcargs.get("spark")
    if not isinstance(driver, Driver):
        return None
    names = set(inspect.signature(pyfuncitem.function).parameters) - {"spark"}
    driver.call(pyfuncitem.function, **{name: pyfuncitem.funcargs[name] for name in names})
    return True


@pytest.fixture(scope="module")
def launch(tmp_path_factory):
    """Starts drivers that last until the module's tests are done."""
    with ExitStack() as drivers:
        yield lambda *arguments, **options: drivers.enter_context(
            closing(Driver(tmp_path_factory.mktemp("driver"), *arguments, **options))
        )
