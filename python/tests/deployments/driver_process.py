"""A Spark application in a process of its own, which runs the functions that it is sent."""

import os
import subprocess
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe

import psutil
import pytest
from pyspark import cloudpickle

# These JVMs are short-lived, and would spend most of their time in the optimizing compiler.
QUICK_START = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}


class Driver:
    """`launcher` is a command that runs its arguments. The output goes to `folder`."""

    def __init__(self, folder, environment=None, launcher=()):
        self.folder = folder
        self._log = folder / "driver.log"
        self._connection, theirs = Pipe()
        with theirs:
            self._process = spawn(
                [*launcher, sys.executable, __file__, str(theirs.fileno()), *sys.path],
                self._log,
                environment,
                pass_fds=[theirs.fileno()],
            )

    def start(self, new_session, *arguments):
        """Replaces the session with `new_session(*arguments)`. The JVM stays."""
        self._request(_start, new_session, arguments)
        return self

    def call(self, function, **arguments):
        """Returns `function(spark=session, **arguments)`."""
        return self._request(_call, function, arguments)

    def close(self):
        self._connection.close()
        end(self._process, grace=20)

    def _request(self, action, function, arguments):
        module = sys.modules[function.__module__]
        if module.__name__.startswith("test_"):
            # By value, a test keeps pytest's assertions, and workers need not import its module.
            cloudpickle.register_pickle_by_value(module)
        logged = self._log.stat().st_size
        try:
            self._connection.send_bytes(cloudpickle.dumps((action, function, arguments)))
            failure, result = self._connection.recv()
        except BaseException:
            # After a timeout, the next answer would be taken for the next test's.
            self._connection.close()
            raise
        finally:
            print(self._log.read_bytes()[logged:][-8000:].decode(errors="replace"))
        if failure:
            pytest.fail(failure, pytrace=False)
        return result


def spawn(command, log, environment=None, **options):
    """Starts `command` in the folder of `log`, clear of any session that this process has."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("SPARK_CONNECT")}
    with log.open("wb") as output:
        return psutil.Popen(
            command,
            cwd=log.parent,
            env={**inherited, **QUICK_START, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            **options,
        )


def end(process, grace=0):
    """Gives `process` some seconds to exit, then kills what is left of it and its descendants."""
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        psutil.wait_procs([process], timeout=grace)
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def _start(state, new_session, arguments):
    _stop(state)
    state["spark"] = new_session(*arguments)


def _call(state, function, arguments):
    return function(**state, **arguments)


def _stop(state):
    if state:
        state.pop("spark").stop()


def _serve(connection):
    import deployment_queries

    cloudpickle.register_pickle_by_value(deployment_queries)
    state = {}
    with suppress(EOFError):
        while True:
            action, function, arguments = connection.recv()
            try:
                connection.send((None, action(state, function, arguments)))
            except (Exception, pytest.fail.Exception):
                connection.send((traceback.format_exc(), None))
    _stop(state)


if __name__ == "__main__":
    sys.path[:] = [path for path in sys.argv[2:] if path]
    _serve(Connection(int(sys.argv[1])))
