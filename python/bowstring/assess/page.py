"""An assessment as one HTML file, with no script and nothing to fetch."""

from __future__ import annotations

import html

from bowstring.assess import wording
from bowstring.assess.applications import Application, Assessment

_CHARTED = 30

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>What Bowstring would save</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #fff;
  max-width: 64rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h2 { margin: 2rem 0 0; font-size: 1.15rem; }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; }
.operators { table-layout: fixed; }
.operators th:first-child { width: 36%; }
.operators .figure { width: 12%; white-space: normal; }
.operators td { border-top: 1px solid #d8dde4; }
.figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.quiet { color: #566170; }
.bar { display: flex; height: 1.2rem; }
.key { display: inline-block; width: .8rem; height: .8rem; margin: 0 .3rem 0 .8rem; }
.sure { background: #17599c; } .maybe { background: #8dbbe8; } .rest { background: #d8dde4; }
</style>
<h1>What Bowstring would save</h1>
<p>Estimated from event logs. A log has no time for a function alone, so each saving is a range.
<code>bowstring.compare</code> measures a job.</p>
"""
_LEGEND = (
    '<p class="quiet">Each bar is the time that an application took:'
    '<span class="key sure"></span>likely saved<span class="key maybe"></span>perhaps saved'
    '<span class="key rest"></span>remains</p>'
)


def page(assessment: Assessment) -> str:
    applications = assessment.applications
    parts = [_HEAD, _chart(applications[:_CHARTED])]
    parts += (_section(rank, each) for rank, each in enumerate(applications))
    if assessment.unreadable:
        items = (
            f"<li>{_text(each.log)}: {_text(each.reason)}</li>" for each in assessment.unreadable
        )
        parts.append(f"<h2>Not read</h2><ul>{''.join(items)}</ul>")
    return "\n".join([*parts, "</html>\n"])


def _text(value: str) -> str:
    return html.escape(wording.printable(value))


def _figures(*values: str, tag: str = "td") -> str:
    return "".join(f'<{tag} class="figure">{each}</{tag}>' for each in values)


def _chart(applications: list[Application]) -> str:
    longest = max((each.seconds for each in applications), default=1)
    rows = [f"<tr><th>Application</th><th></th>{_figures('Time', 'Saving', 'Gain', tag='th')}</tr>"]
    for rank, each in enumerate(applications):
        saving = each.saving_seconds
        lengths = {
            "sure": saving.low,
            "maybe": saving.high - saving.low,
            "rest": each.seconds - saving.high,
        }
        bar = "".join(
            f'<div class="{part}" style="width: {seconds / longest:.2%}"></div>'
            for part, seconds in lengths.items()
        )
        figures = _figures(
            wording.duration(each.seconds), wording.saving(saving), wording.gain(each.gain)
        )
        rows.append(
            f'<tr><td><a href="#rank-{rank}">{_text(each.name)}</a></td>'
            f'<td style="width: 45%"><div class="bar">{bar}</div></td>{figures}</tr>'
        )
    return f"{_LEGEND}<table>{''.join(rows)}</table>"


def _section(rank: int, application: Application) -> str:
    rows = [
        f"<tr><td>{_text(each.label)}</td>"
        f"{_figures(wording.duration(each.seconds), wording.saving(each.saving_seconds))}"
        f'<td>{wording.verdict(each).capitalize()}. <span class="quiet">{_text(each.remark or "")}'
        "</span></td></tr>"
        for each in application.operators
    ]
    header = f"<tr><th>Operator</th>{_figures('Time', 'Saving', tag='th')}<th>Verdict</th></tr>"
    title = f"{application.name}: {wording.gain(application.gain)}"
    origin = f"{application.id}, Spark {application.spark_version}, {application.log}"
    return "".join(
        [
            f'<h2 id="rank-{rank}">{_text(title)}</h2>',
            f'<p class="quiet">{_text(origin)}</p>',
            f'<table class="operators">{header}{"".join(rows)}</table>'
            if rows
            else "<p>No Python operator ran.</p>",
            *(f"<p>{_text(each)}</p>" for each in application.remarks),
        ]
    )
