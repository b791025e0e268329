"""Runs PySpark's suites with the plugin on, and again with it off where they fail.

Results are kept under .cache/upstream, and a test that has one is not run again.
Exits with 1 if a test fails only with the plugin, and with 2 if tests remain to be run.
"""

import argparse
import copy
import math
import os
import re
import sys
import tempfile
import time

from fuzz import economy
from upstream import plugin, suites
from upstream.ledger import OURS, Ledger
from upstream.recorder import Recorder


def parse_arguments():
    parser = argparse.ArgumentParser(prog="upstream", description=__doc__)
    parser.add_argument("-k", default="", help="only tests whose module.Class.test has this regex")
    parser.add_argument("--seconds", type=float, default=math.inf, help="then start no more tests")
    parser.add_argument("--again", choices=["failed", "all"], help="first forget these results")
    parser.add_argument("--report", action="store_true", help="print the results and run nothing")
    return parser.parse_args()


def run_pending(classes, ledger, deadline):
    for tests in classes:
        for side in ("on", "off"):
            if time.monotonic() > deadline or not plugin.jvm_is_alive():
                return
            pending = [test for test in tests if ledger.needs(suites.name_of(test), side)]
            if pending:
                Recorder(ledger, side, deadline).run(list(map(copy.copy, pending)))


def report(names_by_module, ledger):
    everything = [name for names in names_by_module.values() for name in names]
    finished = [name for name in everything if ledger.verdict(name)]
    ours = [name for name in finished if ledger.verdict(name) == OURS]
    for name in ours:
        print(f"FAILED {name}\n{ledger.tests[name]['on']['detail']}")
    for module, names in names_by_module.items():
        if any(map(ledger.verdict, names)):
            print(f"{module}: {ledger.summary(list(filter(ledger.verdict, names)))}")
    remaining = sum(ledger.needs(name, "on") or ledger.needs(name, "off") for name in everything)
    print(f"In all, {ledger.summary(finished)} {remaining} tests remain.")
    return 1 if ours else 2 if remaining else 0


def main():
    arguments = parse_arguments()
    deadline = time.monotonic() + arguments.seconds
    ledger = Ledger()
    with suites.importable() as modules, tempfile.TemporaryDirectory() as scratch:
        # Spark and the suites leave warehouses and logs in the working directory.
        os.chdir(scratch)
        # Importing the suites would start a JVM without our settings.
        plugin.start_jvm()
        classes, names_by_module = [], {}
        for module in modules:
            for tests in suites.classes_of(module):
                chosen = [test for test in tests if re.search(arguments.k, suites.name_of(test))]
                classes.append(chosen)
                names_by_module.setdefault(module, []).extend(map(suites.name_of, chosen))
        for names in names_by_module.values():
            for name in filter(ledger.verdict, names):
                if arguments.again in ("all", ledger.tests[name]["on"]["status"]):
                    ledger.forget(name)
        if not arguments.report:
            run_pending(classes, ledger, deadline)
            print(f"This run took {economy.cpu_seconds():.0f} s of CPU.")
    return report(names_by_module, ledger)


if __name__ == "__main__":
    sys.exit(main())
