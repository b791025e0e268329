"""The headline chart: identity `mapInArrow` on the five tables."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.engines import ENGINES
from benchmarks.results import Results
from benchmarks.suites.map_in_arrow import cases_of
from benchmarks.tables import FIVE_TABLES

_COLOURS = {
    "stock": "#9aa0a6",
    "comet": "#e8a33d",
    "bowstring": "#1a5fb4",
    "bowstring-comet": "#7fb2e5",
}
_CASES = cases_of("identity")


def can_draw(results: Results) -> bool:
    return {"stock", "bowstring"} <= set(_measured_engines(results))


def draw(results: Results, file: Path) -> None:
    engines = _measured_engines(results)
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.subplots()
    thickness = 0.84 / len(engines)
    stock = [results[case, "stock"].seconds for case in _CASES]
    for position, engine in enumerate(engines):
        seconds = [results[case, engine].seconds for case in _CASES]
        offset = (position - (len(engines) - 1) / 2) * thickness
        bars = axes.barh(
            [row + offset for row in range(len(_CASES))],
            seconds,
            thickness * 0.9,
            color=_COLOURS[engine],
            label=ENGINES[engine].label,
        )
        labels = [
            f"{own:.2f} s" + ("" if engine == "stock" else f"  ({baseline / own:.1f}x)")
            for own, baseline in zip(seconds, stock)
        ]
        axes.bar_label(bars, labels, padding=4, fontsize=9)
    axes.set_yticks(range(len(_CASES)), FIVE_TABLES)
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.02)
    axes.set_xlabel("Seconds (shorter is better)")
    axes.set_title("Identity mapInArrow over Parquet, two cores", loc="left", weight="bold")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(engines), frameon=False)
    figure.savefig(file, dpi=130)


def _measured_engines(results: Results) -> list[str]:
    return [engine for engine in _COLOURS if all((case, engine) in results for case in _CASES)]
