"""Switches the plugin for the contexts that the suites start, and counts their queries."""

import os
import re
import shlex
from collections import Counter

from pyspark import SparkContext
from pyspark.sql import SparkSession

import bowstring
from bowstring import patches, plugin
from fuzz import economy

_SWITCHES = {"spark.plugins": "io.bowstring.BowstringPlugin", "spark.bowstring.enabled": "true"}
_ARROW_NODE = re.compile(r"Arrow(Eval|Aggregate|Window)Python|(Map|Groups|Aggregate|Window)In[AP]")
# No plan shows these routes. Their methods in the jar return null where they decline.
_DRIVER_ROUTES = {"collect.BatchServer": "collected", "create.ArrowFrames": "created"}
_driver_calls = Counter()


def _counting(jvm_method):
    def find(jvm, class_name, method):
        found = jvm_method(jvm, class_name, method)

        def call(*arguments):
            result = found(*arguments)
            _driver_calls[_DRIVER_ROUTES[class_name]] += result is not None
            return result

        return call if class_name in _DRIVER_ROUTES else found

    return find


def start_jvm():
    plugin.jvm_method = _counting(plugin.jvm_method)
    economy.prepare_workers()
    settings = {
        **economy.SETTINGS,
        "spark.driver.extraClassPath": bowstring.jar_path(),
        "spark.sql.shuffle.partitions": 4,
        # The suites' frames have a few rows, and would all be left to Spark.
        "spark.bowstring.localData.minRows": 2,
    }
    options = [word for key, value in settings.items() for word in ("--conf", f"{key}={value}")]
    os.environ["PYSPARK_SUBMIT_ARGS"] = shlex.join([*options, "pyspark-shell"])
    SparkContext._ensure_initialized()


def switch(side):
    """A new context reads the JVM's properties. Off, it does not even load the plugin."""
    system = SparkContext._jvm.System
    for key, value in _SWITCHES.items():
        if side == "on":
            system.setProperty(key, value)
        else:
            system.clearProperty(key)


def patch_driver():
    """The suites make their own sessions, which `configure` would have patched."""
    if SparkSession._instantiatedSession is not None:
        patches.apply_to(SparkSession._instantiatedSession)


def jvm_is_alive():
    return SparkContext._gateway.proc.poll() is None


def stop_context():
    """For a class that failed before it could stop its own."""
    if SparkContext._active_spark_context is not None and jvm_is_alive():
        SparkContext._active_spark_context.stop()


class QueryCounter:
    def __init__(self):
        self._last_id = -1

    def new_queries(self):
        """What ran on our operators and routes since the last call, and what on Spark's."""
        counts = _driver_calls.copy()
        _driver_calls.clear()
        session = SparkSession._instantiatedSession
        if session is None or session._sc._jsc is None or not jvm_is_alive():
            return counts
        session._sc._jsc.sc().listenerBus().waitUntilEmpty()
        executions = session._jsparkSession.sharedState().statusStore().executionsList()
        newest_first = executions.reverseIterator()
        seen = self._last_id
        while newest_first.hasNext() and (query := newest_first.next()).executionId() > seen:
            self._last_id = max(self._last_id, query.executionId())
            plan = query.physicalPlanDescription()
            if "Bowstring" in plan:
                counts["fast"] += 1
            elif _ARROW_NODE.search(plan):
                counts["stock"] += 1
        return counts
