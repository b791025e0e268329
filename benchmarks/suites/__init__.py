"""Every suite by name, and every case as `suite/case`."""

from benchmarks.suites import map_in_arrow, tasks

SUITES = {
    "map": map_in_arrow.SUITE,
    "tasks": tasks.SUITE,
}

CASES = {f"{name}/{case.name}": case for name, suite in SUITES.items() for case in suite.cases}
