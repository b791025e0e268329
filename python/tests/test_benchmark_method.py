"""The rules that decide which benchmark figures may be published, and what they say."""

import subprocess
import sys
import time
from dataclasses import replace

import pytest
from pyspark.sql.udf import UserDefinedFunction

from benchmarks import ROOT, report, runner, stopwatch
from benchmarks.publishable import Unpublishable, select
from benchmarks.results import Measurement
from benchmarks.suites import SUITES
from benchmarks.turns import take_turns

COLLECT = {"collect": SUITES["collect"]}


def whole_run(suite="collect", run_id="first", commit="aaaaaaa", **runs_by_engine):
    runs_by_engine = {"stock": [4, 4, 4], "bowstring": [1, 1, 1], **runs_by_engine}
    blank = Measurement("", "", run_id, commit, False, 1.0, {}, answers={"timed": "1"})
    return [
        replace(
            blank,
            case=f"{suite}/{case.name}",
            engine=engine,
            runs=runs,
            cpu_runs=runs,
            peak_runs=runs,
        )
        for case in SUITES[suite].cases
        for engine, runs in runs_by_engine.items()
        if engine in case.engines
    ]


def figures(measurements, suite="collect"):
    return report.figures(suite, select(measurements, {suite: SUITES[suite]})[suite])


@pytest.mark.parametrize("stock, bowstring", [([4] * 3, [1] * 9), ([4] * 2, [1] * 2)])
def test_unequal_or_few_runs_are_refused(stock, bowstring):
    with pytest.raises(Unpublishable, match="one number of runs"):
        select(whole_run(stock=stock, bowstring=bowstring), COLLECT)


def test_timing_some_cases_again_changes_nothing():
    again = whole_run(run_id="second", bowstring=[0.5] * 3)[:2]
    assert figures(whole_run() + again) == figures(whole_run())


def test_parts_of_two_runs_do_not_make_a_whole_one():
    with pytest.raises(Unpublishable, match="No run of collect"):
        select(whole_run()[:2] + whole_run(run_id="second")[2:], COLLECT)


def test_the_last_whole_run_counts_even_if_it_is_worse():
    worse = whole_run(run_id="second", bowstring=[8] * 3)
    assert figures(whole_run() + worse) == figures(worse)


def test_a_run_that_spans_commits_is_refused():
    with pytest.raises(Unpublishable, match="one commit"):
        select(whole_run()[:2] + whole_run(commit="bbbbbbb")[2:], COLLECT)


def test_suites_from_different_commits_are_not_published_together():
    measurements = whole_run() + whole_run("polars", "second", "bbbbbbb")
    with pytest.raises(Unpublishable, match="one commit"):
        select(measurements, {**COLLECT, "polars": SUITES["polars"]})


def test_figures_are_stamped_with_the_commit_and_its_state():
    dirty = [replace(each, is_dirty=True) for each in whole_run()]
    assert "commit aaaaaaa with uncommitted changes" in figures(dirty)


@pytest.mark.parametrize(
    "bowstring, expected",
    [
        ([1.0, 1.6, 2.0], "| 2.50x (2.00-4.00) | yes |"),
        ([1.0, 1.6, 2.5], "| 2.50x (1.60-4.00) | **no**, within noise |"),
        ([2.5, 4.0, 5.0], "| 1.00x (0.80-1.60) | **no** |"),
    ],
)
def test_a_target_is_met_only_by_the_whole_spread(bowstring, expected):
    (run,) = select(whole_run("plain", bowstring=bowstring), {"plain": SUITES["plain"]}).values()
    assert f"| `udtf` against stock | at least 2x {expected}" in report.verdicts("plain", run)
    assert "at least" not in report.figures("plain", run)


def test_a_wrong_answer_from_bowstring_is_refused():
    measurements = whole_run()
    measurements[1].answers = {"timed": "2"}
    with pytest.raises(Unpublishable, match="on bowstring: Its answer differs"):
        select(measurements, COLLECT)


def test_what_a_peer_cannot_run_is_shown():
    measurements = whole_run(sail=[2, 2, 2])
    next(each for each in measurements if each.engine == "sail").error = "Unsupported"
    assert "- Sail cannot run `arrow-numeric`: `Unsupported`" in figures(measurements)


def test_publishing_one_suite_leaves_the_others(tmp_path):
    def section(suite, body):
        marker = f"<!-- figures of {suite}: written by make bench -->"
        return f"{marker}\n\n{body}\n\n<!-- end of figures -->\n"

    page = tmp_path / "page.md"
    page.write_text(section("map", "earlier") + section("collect", "") + section("wide", "older"))
    report.publish(select(whole_run(), COLLECT), page)
    assert page.read_text() == (
        section("map", "earlier")
        + section("collect", figures(whole_run()))
        + section("wide", "older")
    )


def test_the_time_spent_fetching_batches_is_not_the_functions():
    def work(seconds):
        deadline = time.thread_time() + seconds
        while time.thread_time() < deadline:
            pass

    def function(batches):
        for _ in batches:
            yield work(0.02)

    def run():
        list(UserDefinedFunction(function).func(work(0.05) for _ in range(3)))

    assert stopwatch.function_seconds(run) == pytest.approx(0.06, abs=0.02)


def test_engines_take_turns_a_case_at_a_time(capsys):
    script = """
import sys
from benchmarks.turns import wait_for_turn
for rank in sys.argv[2]:
    wait_for_turn(int(rank))
    print(sys.argv[1] + rank)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    first = subprocess.Popen([sys.executable, "-c", script, "a", "013"], **pipes)
    second = subprocess.Popen([sys.executable, "-c", script, "b", "023"], **pipes)
    with first, second:
        take_turns([first, second])
    assert capsys.readouterr().out.split() == ["a0", "b0", "a1", "b2", "a3", "b3"]


def test_fresh_applications_take_turns_a_run_at_a_time(monkeypatch, tmp_path):
    started = []

    def application(assignment):
        started.append(assignment.engine)
        runs = [len(started)] * assignment.repeats
        blank = assignment.blank(assignment.cases[0])
        return replace(blank, runs=runs, cpu_runs=runs[:], peak_runs=runs[:])

    monkeypatch.setattr(runner, "_one_application", application)
    fresh = runner.Runner(1.0, 3, {}, tmp_path / "results.jsonl")
    fresh.run(["jobs-fresh/rdd"], ["stock", "bowstring"])
    timed = {engine: each.runs for (_, engine), each in fresh.measured().items()}
    assert timed == {"stock": [3, 6, 7], "bowstring": [4, 5, 8]}
