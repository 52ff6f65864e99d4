"""Abbasi et al.'s results as rows, and as tables in Markdown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from speechseg.evaluation.metrics import Counts, gain, report
from speechseg.evaluation.tables import figure, markdown_table


def named(trial: dict[str, Any]) -> dict[str, Any]:
    rest = {key: value for key, value in trial.items() if key not in ("stride", "counts")}
    return {"partition": f"SS-{trial['stride']}" if trial["stride"] else "SP", **rest}


def scored(counts: Sequence[Counts]) -> dict[str, Any]:
    found = report(counts)
    names = ("f1", "precision", "recall", "k_kappa", "pk", "windowdiff")
    return {**{name: found[name] for name in names}, "f1_low": found["f1_95"][0], "f1_high": found["f1_95"][1]}


def result_rows(model: str, tested: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A uniform row is set against SP, which shows the overlap; a weighted row against its stride's uniform one."""
    chosen = max(tested, key=lambda trial: trial["dev_f1"])
    uniform = {trial["stride"]: trial["counts"] for trial in tested if trial["weighting"] == "uniform"}
    for trial in tested:
        row = {"model": model, **named(trial), "chosen": trial is chosen, **scored(trial["counts"])}
        if trial["stride"]:
            rival = uniform[None if trial["weighting"] == "uniform" else trial["stride"]]
            row["f1_gain"], (row["f1_gain_low"], row["f1_gain_high"]) = gain(trial["counts"], rival, "f1")
        yield row


def page(results: pd.DataFrame, about: str) -> str:
    def table(rows: pd.DataFrame) -> str:
        titles = ["model", "windows", "threshold", "F1", "interval", "precision", "recall", "k-κ", "gain in F1"]
        return markdown_table(titles, (cells(row) for _, row in rows.iterrows()))

    def cells(row: pd.Series[Any]) -> list[str]:
        ramp = figure(row["k"], 0)
        windows = "" if pd.isna(row["partition"]) else f"{row['partition']}, {row['weighting']}"
        windows += f", k = {ramp}" if ramp else ""
        gained = figure(row["f1_gain"]) and "{f1_gain:+.3f} ({f1_gain_low:+.3f} to {f1_gain_high:+.3f})".format_map(row)
        scores = [figure(row["f1"]), "{f1_low:.3f} to {f1_high:.3f}".format_map(row)]
        scores += [figure(row[name]) for name in ("precision", "recall", "k_kappa")]
        return [row["model"], windows.replace("SP, uniform", "SP"), figure(row["threshold"], 2), *scores, gained]

    method = (
        "Settings are chosen on dev and scored on test, with 95% intervals by a bootstrap over documents. The gain of a"
        " uniform row is over SP, and that of a weighted row over the uniform one of its stride."
    )
    chosen, every = table(results[results["chosen"]]), table(results[results["partition"].notna()])
    parts = ["# Abbasi et al.", f"{about} {method}", "## Chosen on dev", chosen, "## Each stride and weighting", every]
    return "\n\n".join(parts) + "\n"
