"""The files of `speechseg report`: one page, and its plots and tables apart."""

from __future__ import annotations

from base64 import b64encode
from html import escape

from speechseg.evaluation.metrics import report
from speechseg.evaluation.plotting import as_png
from speechseg.evaluation.report import plots
from speechseg.evaluation.report.findings import Findings
from speechseg.evaluation.tables import score_table
from speechseg.featurizers.export import escape_csv_formulas

PAGE = "report.html"
_SECTIONS = (
    (plots.pauses, "Pauses", "The outer bars hold the extreme 1% as well.", "times"),
    (plots.resets, "Resets", "How far the voice rises across a gap between sentences.", "audio"),
    (plots.declination, "Declination", "In paragraphs of three sentences or more, with 95% intervals.", "audio"),
    (plots.cue_words, "Cue words", "A sentence's first word and its uses. The line is the rate for all.", "more text"),
    (plots.feature_power, "Each feature alone", "And whether it is higher or lower at a break.", "more text"),
    (plots.errors, "Where the model errs", "The table has its surest mistakes.", "reference breaks"),
)
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>What marks the paragraphs</title>
<style>body{font:15px/1.5 system-ui,sans-serif;max-width:64rem;margin:auto;padding:1rem}img{max-width:100%}
table{border-collapse:collapse;font-size:.85rem;display:block;overflow-x:auto}
td,th{border-top:1px solid #ccc;padding:.3rem;text-align:left;vertical-align:top}</style>
<h1>What marks the paragraphs</h1>"""


def report_files(findings: Findings) -> dict[str, str | bytes]:
    gaps = findings.gaps
    whose = "the recordings' own" if findings.has_reference else "speechseg's, and so show what the model goes by"
    sizes = f"Recordings: {gaps['recording'].nunique():,}. Gaps between sentences: {len(gaps):,}."
    page = [_HEAD, f"<p>{sizes} The {gaps['is_break'].sum():,} breaks are {escape(whose)}.</p>"]
    files: dict[str, str | bytes] = {}
    for plot, title, remark, needs in _SECTIONS:
        page.append(f"<h2>{title}</h2>")
        if (figure := plot(findings)) is None:
            page.append(f"<p>This needs {needs}.</p>")
            continue
        files[f"{plot.__name__}.png"] = png = as_png(figure)
        page.append(f'<p>{escape(remark)}</p><img alt="{title}" src="data:image/png;base64,{b64encode(png).decode()}">')
    tables = {"cue_words.csv": findings.cue_words(), "feature_power.csv": findings.feature_power()}
    if findings.has_reference:
        tables["errors.csv"] = findings.surest_errors()
        page.append(f"<pre>{score_table(report(findings.counts()))}</pre>")
        page.append(tables["errors.csv"].to_html(index=False, border=0, escape=True))
    for name, table in tables.items():
        files[name] = escape_csv_formulas(table.convert_dtypes()).round(4).to_csv(index=False, lineterminator="\n")
    return {**files, PAGE: "\n".join(page) + "\n</html>\n"}
