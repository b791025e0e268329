"""Results as Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.engines import ENGINES
from benchmarks.results import Measurement, Results
from benchmarks.suites import SUITES
from benchmarks.targets import Target

_START = "<!-- figures: written by make bench -->"
_END = "<!-- end of figures -->"


def publish(results: Results, page: Path) -> list[str]:
    """Rewrites the figures in `page` and draws the chart beside it. Returns what went wrong."""
    from benchmarks import chart  # Only this step needs matplotlib.

    if not chart.can_draw(results):
        return ["The report needs the map suite's identity cases on stock and bowstring."]
    before, start, rest = page.read_text().partition(_START)
    _, end, after = rest.partition(_END)
    if not (start and end):
        return [f"{page} lacks the markers {_START} and {_END}."]
    page.write_text(f"{before}{_START}\n\n{_figures(results)}\n\n{_END}{after}")
    chart.draw(results, page.with_suffix(".png"))
    return []


def targets_table(results: Results) -> str:
    """Every target for which the measurements are there."""
    rows = []
    for target in (target for suite in SUITES.values() for target in suite.targets):
        try:
            value = target.ratio(results)
        except KeyError:
            continue
        bound = _bound(target)
        verdict = ("yes" if target.is_met_by(value) else "**no**") if bound else ""
        rows.append([target.description, bound, f"{value:.2f}x", verdict])
    return _table(["Measure", "Target", "Measured", "Met"], rows) if rows else ""


def _bound(target: Target) -> str:
    if target.at_least is not None:
        return f"at least {target.at_least:g}x"
    return "" if target.at_most is None else f"at most {target.at_most:g}x"


def _figures(results: Results) -> str:
    reference = next(each for each in results.values() if each.engine == "bowstring")
    environment = {**reference.environment, "Scale": f"{reference.scale:g}"}
    sections = [
        "## Targets",
        targets_table(results),
        "## Hardware and versions",
        _table(list(environment), [list(environment.values())]),
        "## Measurements",
        "Each cell is seconds / CPU seconds / peak GB. A † marks a plan in which that engine "
        "left the hand-off to Spark.",
    ]
    for name, suite in SUITES.items():
        table = (_grid if suite.is_grid else _suite_table)(
            results, name, [case.name for case in suite.cases]
        )
        if table:
            sections += [f"### {suite.title}", table]
    return "\n\n".join(sections)


def _suite_table(results: Results, suite: str, cases: Sequence[str]) -> str:
    def find(case: str, engine: str) -> Measurement | None:
        return results.get((f"{suite}/{case}", engine))

    engines = [engine for engine in ENGINES if any(find(case, engine) for case in cases)]
    rows = [
        [
            f"`{case}`",
            *(_cell(find(case, engine)) for engine in engines),
            _gain(find(case, "stock"), find(case, "bowstring")),
        ]
        for case in cases
        if any(find(case, engine) for engine in engines)
    ]
    header = ["Case", *(ENGINES[engine].label for engine in engines), "Stock ÷ Bowstring"]
    return _table(header, rows) if rows else ""


def _grid(results: Results, suite: str, cases: Sequence[str]) -> str:
    def cell(case: str) -> str:
        stock, ours = (results.get((f"{suite}/{case}", each)) for each in ("stock", "bowstring"))
        return f"**{_gain(stock, ours)}** {ours.seconds:.2f}" if stock and ours else ""

    columns, rows = (dict.fromkeys(names) for names in zip(*(case.split("/") for case in cases)))
    table = _table(
        ["API", *(f"`{column}`" for column in columns)],
        [[f"`{row}`", *(cell(f"{column}/{row}") for column in columns)] for row in rows],
    )
    return f"Here each cell is stock ÷ Bowstring, and Bowstring's seconds.\n\n{table}"


def _cell(measurement: Measurement | None) -> str:
    if measurement is None:
        return ""
    return (
        f"**{measurement.seconds:.2f}** / {measurement.cpu_seconds:.1f} / "
        f"{measurement.peak_bytes / 1e9:.1f}{'' if measurement.accelerated else ' †'}"
    )


def _gain(stock: Measurement | None, bowstring: Measurement | None) -> str:
    return f"{stock.seconds / bowstring.seconds:.1f}x" if stock and bowstring else ""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
