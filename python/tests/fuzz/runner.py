"""Runs cases on one session, and builds a table only when it differs from the last."""

from contextlib import ExitStack

from fuzz import tables
from fuzz.compare import BASE_SETTINGS, compare
from harness import plugin_off, settings


class UnbuildableTable(Exception):
    """Stock Spark cannot store this table, so there is nothing to compare."""


class Runner(ExitStack):
    def __init__(self, spark, folder):
        super().__init__()
        self._spark = spark
        self._folder = folder
        self._table = self._frame = None
        self.enter_context(settings(spark, BASE_SETTINGS))
        self._storage = self.enter_context(ExitStack())

    def run(self, case):
        if case["table"] != self._table:
            self._table = None
            self._storage.close()
            try:
                with plugin_off(self._spark):
                    table = tables.built(self._spark, case["table"], self._folder)
                    self._frame = self._storage.enter_context(table)
            except Exception as error:
                raise UnbuildableTable(str(error)[:300]) from error
            self._table = case["table"]
        return compare(case, self._frame, self._folder)
