"""The plots of `speechseg report`. Each is None where the recordings lack what it shows."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from speechseg.evaluation.plotting import panels
from speechseg.evaluation.report.findings import Findings

_SOUNDS = {"f0": ("Pitch", "semitones"), "intensity": ("Loudness", "dB")}
_BARS = 15


def pauses(findings: Findings) -> Figure | None:
    if findings.gaps["pause_after"].isna().all():
        return None
    figure, (axes,) = panels(1)
    _two_histograms(axes, findings, "pause_after")
    axes.set(title="Pause length", xlabel="seconds")
    return figure


def resets(findings: Findings) -> Figure | None:
    if findings.gaps["f0_reset"].isna().all():
        return None
    figure, all_axes = panels(2)
    for axes, (name, (title, unit)) in zip(all_axes, _SOUNDS.items(), strict=True):
        _two_histograms(axes, findings, f"{name}_reset")
        axes.set(title=f"{title} reset", xlabel=f"next first word less last word, {unit}")
    return figure


def _two_histograms(axes: Axes, findings: Findings, column: str) -> None:
    values = findings.gaps[column].dropna()
    low, high = values.quantile([0.01, 0.99]).fillna(0)
    edges = np.linspace(low, max(high, low + 0.1), int(np.clip(len(values) ** 0.5, 8, 40))).tolist()
    for is_break, own in values.groupby(findings.gaps["is_break"]):
        label = f"{'between' if is_break else 'within'} paragraphs: median {own.median():.2f}"
        shares = np.full(len(own), 1 / len(own))
        axes.hist(own.clip(low, high), edges, weights=shares, alpha=0.6, label=label, color=f"C{int(bool(is_break))}")
    # The top fifth is left to the legend.
    axes.set(ylabel="share of gaps", ylim=(0, 1.25 * axes.get_ylim()[1]))


def declination(findings: Findings) -> Figure | None:
    if findings.declination("f0_mean").empty:
        return None
    figure, all_axes = panels(2)
    for axes, (name, (title, unit)) in zip(all_axes, _SOUNDS.items(), strict=True):
        means = findings.declination(f"{name}_mean")
        axes.errorbar(means.index, means["mean"], 1.96 * means["sem"].fillna(0), fmt="o-", capsize=3)
        axes.set_xticks(range(5), ["first", "early", "middle", "late", "last"])
        axes.set(title=f"{title} through a paragraph", xlabel="sentence", ylabel=f"{unit} from the speaker's mean")
    return figure


def cue_words(findings: Findings) -> Figure | None:
    words = findings.cue_words()
    if words.empty:
        return None
    figure, all_axes = panels(2)
    sides = {"Words that open paragraphs": words[words["z"] > 0], "Words that go on": words[words["z"] <= 0][::-1]}
    for axes, (title, own) in zip(all_axes, sides.items(), strict=True):
        _bars(axes, own["word"].str[:20] + " (" + own["uses"].astype("string") + ")", own["opens_paragraph"])
        axes.axvline(findings.gaps["is_break"].mean(), color="black", linewidth=1)
        axes.set(title=title, xlabel="share that open a paragraph", xlim=(0, 1))
    return figure


def feature_power(findings: Findings) -> Figure | None:
    power = findings.feature_power()
    if power.empty:
        return None
    figure, (axes,) = panels(1)
    _bars(axes, power["meaning"] + ": " + power["at_a_break"], power["auc"])
    figure.set_size_inches(7.5, 4.2)
    axes.set(title="Each feature alone", xlabel="area under the ROC curve", xlim=(0.5, 1))
    return figure


def errors(findings: Findings) -> Figure | None:
    if not findings.has_reference:
        return None
    figure, (kinds, calibration) = panels(2)
    tally = findings.outcomes.value_counts()
    _bars(kinds, tally.index.to_series(), tally)
    kinds.set(title="The model against the reference", xlabel="breaks")
    gaps = findings.gaps
    means = gaps[["break_probability", "is_break"]].groupby((gaps["break_probability"] * 10).clip(0, 9) // 1).mean()
    calibration.plot([0, 1], [0, 1], color="grey", linewidth=1)
    calibration.plot(means["break_probability"], means["is_break"], "o-")
    calibration.set(title="Calibration", xlabel="the model's chance of a break", ylabel="share that are breaks")
    return figure


def _bars(axes: Axes, names: pd.Series[str], values: pd.Series[float] | pd.Series[int]) -> None:
    places = range(min(_BARS, len(names)))
    axes.barh(places, values.iloc[:_BARS])
    axes.set_yticks(places, names.iloc[:_BARS], fontsize="small")
    axes.invert_yaxis()
