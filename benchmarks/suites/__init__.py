"""Every suite by name, and every case as `suite/case`."""

from benchmarks.suites import (
    collect,
    examples,
    groups,
    jobs,
    map_in_arrow,
    pandas_udfs,
    plain,
    polars_frames,
    scans,
    sources,
    tasks,
    udfs,
    wide,
)

HEADLINE = "jobs"

SUITES = {
    "jobs": jobs.WARM,
    "jobs-fresh": jobs.FRESH,
    "plain": plain.SUITE,
    "map": map_in_arrow.SUITE,
    "scans": scans.SUITE,
    "tasks": tasks.SUITE,
    "sources": sources.SUITE,
    "udfs": udfs.SUITE,
    "groups": groups.SUITE,
    "pandas": pandas_udfs.SUITE,
    "collect": collect.SUITE,
    "polars": polars_frames.SUITE,
    "wide": wide.SUITE,
    "examples": examples.SUITE,
}

CASES = {f"{name}/{case.name}": case for name, suite in SUITES.items() for case in suite.cases}
