"""The comparison of chunkers, in Markdown."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from speechseg.evaluation.bootstrap import mean_interval
from speechseg.evaluation.tables import figure, markdown_table

BASELINE = "fixed"
_TITLES = {
    "hit_rate": "Hit rate",
    "rouge_l": "ROUGE-L",
    "bertscore": "BERTScore",
    "judge": "Judge, out of 10",
}
_METHOD = (
    "A hit is a top chunk that overlaps a passage with the answer. Intervals are 95%, by a bootstrap over recordings."
    f" Each difference from `{BASELINE}` is paired on the same questions."
)


def page(results: pd.DataFrame, questions: pd.DataFrame, notes: Sequence[str]) -> str:
    sizes = markdown_table(
        ["chunker", "size setting", "mean tokens", "mean tokens of the top chunk", "seconds"],
        (
            [row["chunker"], *(figure(row[key], 0) for key in ("size", "mean_tokens", "retrieved_tokens", "seconds"))]
            for row in results.to_dict("records")
        ),
    )
    parts = ["# Chunkers for retrieval", *notes, _METHOD]
    for measure in filter(results.columns.__contains__, _TITLES):
        parts += [f"## {_TITLES[measure]}", _compared(questions, "hit" if measure == "hit_rate" else measure)]
    return "\n\n".join([*parts, "## Sizes and time", sizes]) + "\n"


def _compared(questions: pd.DataFrame, column: str) -> str:
    values = questions.set_index(["chunker", "recording", "number"])[column].astype(float)
    rows = []
    for chunker in questions["chunker"].unique():
        own = values.xs(chunker)
        difference = "" if chunker == BASELINE else _with_interval(own - values.xs(BASELINE), "+")
        rows.append([chunker, str(own.count()), _with_interval(own, ""), difference])
    return markdown_table(["chunker", "questions", "mean", f"difference from {BASELINE}"], rows)


def _with_interval(values: pd.Series[float] | pd.DataFrame, sign: str) -> str:
    if (known := pd.Series(values).dropna()).empty:
        return ""
    recordings = known.index.get_level_values("recording").tolist()
    if len(set(recordings)) < 2:
        return f"{known.mean():{sign}.3f}"
    low, high = mean_interval(known.tolist(), recordings)
    return f"{known.mean():{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"
