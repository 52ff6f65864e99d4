"""The files of `speechseg report`: one page, and its plots and tables apart."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader

from speechseg.evaluation.metrics import Counts, report
from speechseg.evaluation.plotting import as_png
from speechseg.evaluation.report import plots
from speechseg.evaluation.report.findings import Findings
from speechseg.evaluation.report.labels import SCORES
from speechseg.featurizers.export import escape_csv_formulas

PAGE = "report.html"
_DECLINATION_REMARK = "How the voice falls through a paragraph of three sentences or more, with 95% intervals."
_POWER_REMARK = (
    "How well one measure of the sentence before a gap tells breaks from other gaps: 0.5 is chance, and 1 is perfect. "
    "Each says whether it is higher or lower at a break."
)
_ERRORS_REMARK = "On the right, the model's chances are true to life where its line follows the grey one."
_SECTIONS = (
    (
        plots.pauses,
        "Pauses",
        "The pause at each gap between sentences. The outer bars hold the extreme 1% as well.",
        "times",
    ),
    (plots.resets, "Resets", "How far the voice rises across a gap between sentences.", "audio"),
    (plots.declination, "Declination", _DECLINATION_REMARK, "audio"),
    (plots.cue_words, "Cue words", "A sentence's first word and its uses. The line is the rate for all.", "more text"),
    (plots.feature_power, "Each feature alone", _POWER_REMARK, "more text"),
    (plots.errors, "Where the model errs", _ERRORS_REMARK, "reference breaks"),
)


def report_files(findings: Findings, counts: Sequence[Counts]) -> dict[str, str | bytes]:
    files: dict[str, str | bytes] = {}
    sections = []
    for plot, title, remark, needs in _SECTIONS:
        image = None
        if (figure := plot(findings)) is not None:
            files[f"{plot.__name__}.png"] = png = as_png(figure)
            image = b64encode(png).decode()
        sections.append({"title": title, "remark": remark, "needs": needs, "image": image})
    tables = {"cue_words.csv": findings.cue_words(), "feature_power.csv": findings.feature_power()}
    if findings.has_reference:
        tables["errors.csv"] = findings.surest_errors()
    for name, table in tables.items():
        files[name] = escape_csv_formulas(table.convert_dtypes()).round(4).to_csv(index=False, lineterminator="\n")
    template = Environment(loader=PackageLoader(__package__, "."), autoescape=True).get_template("page.html.jinja")
    page = template.render(
        gaps=findings.gaps,
        has_reference=findings.has_reference,
        sections=sections,
        omission=findings.omission,
        scores=report(counts) if counts else None,
        score_labels=SCORES,
        errors=tables.get("errors.csv"),
    )
    return {**files, PAGE: page}
