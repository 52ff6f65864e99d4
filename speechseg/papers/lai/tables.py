"""Lai et al.'s Tables 2 to 5 in Markdown, from the results."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd

from speechseg.evaluation.tables import figure, markdown_table
from speechseg.papers.lai.rows import BASELINES, FUSED

_TITLES = {"svm": "SVM", "adaboost": "AdaBoost", "blstm": "BLSTM"}
_CAVEAT = (
    "k-κ is reconstructed from the paper's description, and may differ from its authors'. Their figures are of another"
    " corpus, so compare k-κ and the order of the rows, and not Pk. Intervals are 95%, by a bootstrap over documents."
)


def tables(results: pd.DataFrame, tests: pd.DataFrame, about: str) -> str:
    is_baseline = [pair in BASELINES for pair in zip(results["model"], results["features"], strict=True)]
    baselines, blstm = results[is_baseline], results[results["model"] == "blstm"]
    fused = results[results["model"].str.startswith("blstm") & results["features"].isin(FUSED)]
    fused = fused.replace({"model": {"blstm": "blstm:feature"}}).sort_values(["features", "model"])
    sections = {
        "Table 2: unsupervised baselines": _in_full(baselines, _names(baselines)),
        "Table 3: the BLSTM on each feature set": _in_full(blstm, blstm["features"]),
        "Table 4: k-κ of each classifier, with the paper's in brackets": _side_by_side(results),
        "Table 5: fusion at each level": _in_full(fused, _names(fused)),
        "Their conclusions, by a paired bootstrap over documents": _tested(tests),
    }
    parts = ["# Lai et al. (2016)", about, _CAVEAT, *(f"## {title}\n\n{table}" for title, table in sections.items())]
    return "\n\n".join(parts) + "\n"


def _tested(tests: pd.DataFrame) -> str:
    gain = "{difference:+.3f} ({low:+.3f} to {high:+.3f})"
    rows = ([row.finding, row.better, row.worse, gain.format_map(row), figure(row.p)] for _, row in tests.iterrows())
    return markdown_table(["their finding", "row", "against", "difference in k-κ", "p"], rows)


def _names(rows: pd.DataFrame) -> Iterable[str]:
    return (rows["model"] + ", " + rows["features"]).str.removesuffix(", none")


def _in_full(rows: pd.DataFrame, names: Iterable[str]) -> str:
    return markdown_table(
        ["", "Pk", "WindowDiff", "k-κ", "interval", "paper's k-κ", "note"],
        [
            [
                name,
                *(figure(row[key]) for key in ("pk", "windowdiff", "k_kappa")),
                figure(row["k_kappa_low"]) and f"{row['k_kappa_low']:.3f} to {row['k_kappa_high']:.3f}",
                figure(row["paper_k_kappa"], 2),
                row["note"],
            ]
            for name, (_, row) in zip(names, rows.iterrows(), strict=True)
        ],
    )


def _side_by_side(results: pd.DataFrame) -> str:
    lines = []
    for features, rows in results[results["model"].isin(_TITLES)].groupby("features", sort=False):
        cells = dict.fromkeys(_TITLES, "")
        for _, row in rows.iterrows():
            published = figure(row["paper_k_kappa"], 2)
            cells[row["model"]] = f"{figure(row['k_kappa'])} {published and f'({published})'}".strip()
        lines.append([str(features), *cells.values(), rows["note"].iloc[0]])
    return markdown_table(["", *_TITLES.values(), "note"], lines)
