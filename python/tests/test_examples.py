"""The examples give the same, sensible results with the plugin off and on."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import bowstring
from harness import assert_same

EXAMPLES = Path(__file__).parents[2] / "examples"


def results_of(spark, name, rows, ordered=True):
    example = SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{name}.py")))
    source = example.build_input(spark, rows)
    return assert_same(spark, lambda: example.query(source), ordered=ordered)


def test_batch_inference_tells_the_classes_apart(spark):
    scores = results_of(spark, "batch_inference", 400)
    assert sum((row.probability > 0.5) == row.label for row in scores) > 360


@pytest.mark.smoke
def test_text_cleaning_drops_markup_and_empty_reviews(spark):
    assert [tuple(row) for row in results_of(spark, "text_cleaning", 4)] == [
        (0, "great value order 0 arrived early", 6),
        (1, "broke after 1 days see for more", 7),
        (2, "très bien écrivez à", 4),
    ]


def test_time_series_finds_each_drift(spark):
    forecasts = sorted(results_of(spark, "time_series", 360, ordered=False))
    assert [round(row.trend, 1) for row in forecasts] == [0, 1, 2, 3, 4, 0]


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("batch_inference", "avg(probability)"),
        ("text_cleaning", "great value order 4"),
        ("time_series", "forecast"),
    ],
)
def test_runs_as_a_script(spark, monkeypatch, capsys, name, printed):
    running_session = SimpleNamespace(getOrCreate=lambda: spark)
    monkeypatch.setattr(bowstring, "configure", lambda builder: running_session)
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    assert printed in capsys.readouterr().out
