"""Runs generated queries with the plugin off and on, and shrinks those that differ."""

import argparse
import ast
import itertools
import math
import sys
import tempfile
import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

from py4j.protocol import Py4JError

from fuzz import economy
from fuzz.apis import APIS
from fuzz.cases import SLOTS, cases_of, crowded_cases_of
from fuzz.compare import JVM_EXITED
from fuzz.runner import Runner, UnbuildableTable
from fuzz.shrink import shrink
from harness import SPARK_MINOR, start_session

_MINOR = ".".join(map(str, SPARK_MINOR))
_FAILURES = Path(__file__).parents[3] / ".cache" / "fuzz"
_CASES_PER_TABLE = 12
_SETTINGS = {
    **economy.SETTINGS,
    "spark.log.level": "OFF",
    "spark.sql.codegen.cache.maxEntries": "500",
    "spark.sql.ui.retainedExecutions": "20",
    "spark.sql.ui.explainMode": "simple",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # Isolation would give each task a class loader, and so an empty cache of generated code.
    "spark.sql.artifact.isolation.enabled": "false",
}
_LITTLE_MEMORY = {
    "spark.driver.memory": "1g",
    "spark.driver.extraJavaOptions": economy.SETTINGS["spark.driver.extraJavaOptions"]
    + " -XX:MaxDirectMemorySize=128m",
}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="fuzz", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--duration", type=float, default=60, help="in seconds")
    parser.add_argument("--cases", type=int, default=math.inf, help="stop after this many")
    parser.add_argument("--api", action="append", choices=APIS, help="only these")
    parser.add_argument("--crowded", action="store_true", help="many slots on little memory")
    parser.add_argument("--conf", action="append", default=[], help="key=value, for the session")
    parser.add_argument("--shrink", type=float, default=30, help="seconds for each kind of fault")
    parser.add_argument("--replay", type=Path, nargs="+", help="files of cases to run instead")
    parser.add_argument("--errors", action="store_true", help="list errors that both sides raised")
    return parser.parse_args()


def named_cases(arguments):
    if arguments.replay:
        yield from ((path.stem, ast.literal_eval(path.read_text())) for path in arguments.replay)
        return
    draw = crowded_cases_of if arguments.crowded else cases_of
    for table in itertools.count():
        name = f"{_MINOR}-{arguments.seed}-{table}"
        cases = itertools.islice(draw(name, arguments.api), _CASES_PER_TABLE)
        yield from ((f"{name}-{number}", case) for number, case in enumerate(cases))


def report_fault(runner, name, case, verdict, arguments, seconds):
    verdicts = [verdict]

    def still_fails(smaller):
        try:
            outcome = runner.run(smaller)
        except UnbuildableTable:
            return False
        if outcome.fault == verdict.fault:
            verdicts.append(outcome)
        return outcome.fault == verdict.fault

    case = shrink(case, still_fails, seconds)
    path = _FAILURES / f"{name}.case"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{case}\n")
    session = ["--crowded"] * arguments.crowded + [f"--conf {each}" for each in arguments.conf]
    options = " ".join([f"--replay {path}", *session])
    print(f"\nFAULT {name}, {case['api']}: {verdict.fault}\n{verdicts[-1].detail}\n{case}")
    print(f'Replay: make fuzz SPARK={_MINOR} FUZZ_ARGS="{options}"', flush=True)


def fuzz(runner, arguments):
    counts, errors, faults = Counter(), Counter(), Counter()
    deadline = time.monotonic() + arguments.duration
    unbuildable = None
    for name, case in named_cases(arguments):
        if time.monotonic() > deadline or counts["cases"] >= arguments.cases:
            break
        if case["table"] == unbuildable:
            continue
        try:
            verdict = runner.run(case)
        except UnbuildableTable as error:
            unbuildable = case["table"]
            counts["unbuildable"] += 1
            errors[f"(table) {error}"] += 1
            continue
        counts.update(cases=1, fast=int(verdict.fast), failed=int(bool(verdict.error)))
        counts.update(verdict.events)
        if verdict.error:
            errors[f"({case['api']}) {verdict.error[:200]!r}"] += 1
        if verdict.fault:
            kind = case["api"], verdict.fault
            faults[kind] += 1
            has_exited = verdict.fault == JVM_EXITED
            # A crowded case is slow, and a smaller one may end the JVM before this one is saved.
            shrinks = faults[kind] == 1 and not has_exited and not arguments.crowded
            report_fault(runner, name, case, verdict, arguments, arguments.shrink * shrinks)
            if has_exited:
                # There is no session left to put in order.
                with suppress(ConnectionError, Py4JError):
                    runner.close()
                break
    for error, count in errors.most_common() if arguments.errors else ():
        print(f"{count:5} {error}")
    print(
        f"Spark {_MINOR}, seed {arguments.seed}: {counts['cases']} cases,"
        f" {sum(faults.values())} faults, {counts['failed']} where both sides failed alike,"
        f" {counts['fast']} seen on the fast path,"
        f" {counts['chunked']} with column chunks and {counts['spilled']} with spilled groups."
        f" Stock Spark could not store {counts['unbuildable']} tables."
        f" {economy.cpu_seconds():.0f} s of CPU."
    )
    return 1 if faults else 0


def main():
    arguments = parse_arguments()
    warnings.simplefilter("ignore")
    economy.prepare_workers()
    with tempfile.TemporaryDirectory() as folder:
        chosen = dict(each.split("=", 1) for each in arguments.conf)
        slots, memory = (SLOTS, _LITTLE_MEMORY) if arguments.crowded else (1, {})
        spark = start_session(
            {**_SETTINGS, **memory, "spark.sql.warehouse.dir": folder, **chosen}, f"local[{slots}]"
        )
        with Runner(spark, Path(folder)) as runner:
            return fuzz(runner, arguments)


if __name__ == "__main__":
    sys.exit(main())
