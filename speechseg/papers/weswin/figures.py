"""Abbasi et al.'s Figures 3 to 6."""

from __future__ import annotations

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from speechseg.evaluation.plotting import as_png, panels
from speechseg.models.weighting import EdgeLoss, position_weights
from speechseg.papers.weswin.search import RAMPS
from speechseg.settings import WindowSettings

_POSITIONS = 15


def figures(results: pd.DataFrame, edge_losses: Mapping[str, EdgeLoss]) -> dict[str, bytes]:
    """`results` has the encoders' rows alone. Figures 4 and 6 take each stride's weighting from dev."""
    best = results.loc[results.groupby(["model", "partition"], sort=False)["dev_f1"].idxmax()]
    drawn = {
        "figure3_loss_by_position.png": _loss_by_position(edge_losses),
        "figure4_f1_by_stride.png": _by_stride(best),
        "figure5_f1_by_weighting.png": _by_weighting(results),
        "figure6_f1_against_speed.png": _against_speed(best),
    }
    return {name: as_png(figure) for name, figure in drawn.items()}


def _loss_by_position(edge_losses: Mapping[str, EdgeLoss]) -> Figure:
    figure, (losses, weights) = panels(2)
    for name, edge_loss in edge_losses.items():
        for side, style in (("left", "o-"), ("right", "s--")):
            losses.plot(getattr(edge_loss, side)[:_POSITIONS], style, label=f"{name}, {side} edge")
    losses.set(title="Loss by position", xlabel="sentences from the window's nearer edge", ylabel="mean loss on dev")
    low, high = losses.get_ylim()
    losses.set_ylim(top=high + 0.2 * len(edge_losses) * (high - low))  # Room for the legend.
    name, edge_loss = next(iter(edge_losses.items()))
    size = max(2, 2 * min(_POSITIONS, len(edge_loss.left)))
    for ramp in RAMPS:
        own = position_weights(size, WindowSettings(weighting="loss", k=ramp), edge_loss)
        weights.plot(range(1, size + 1), own, label=f"k = {ramp}")
    weights.set(title=f"Loss-based weights\n{name}", xlabel="place in a window", ylabel="weight")
    return figure


def _by_stride(best: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1)
    for name, rows in best.groupby("model", sort=False):
        axes.plot(rows["partition"], rows["f1"], "o-", label=name)
    axes.set(title="F1 by stride", xlabel="more overlap to the right", ylabel="F1 on test")
    return figure


def _by_weighting(results: pd.DataFrame) -> Figure:
    models = results[results["partition"] != "SP"].groupby("model", sort=False)
    figure, all_axes = panels(len(models))
    for axes, (name, rows) in zip(all_axes, models, strict=True):
        for weighting, own in rows.groupby("weighting", sort=False):
            axes.plot(own["partition"], own["f1"], "o-", label=weighting)
        axes.set(title=f"F1 by weighting\n{name}", xlabel="more overlap to the right", ylabel="F1 on test")
    return figure


def _against_speed(best: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1)
    for name, rows in best.groupby("model", sort=False):
        axes.plot(rows["documents_a_minute"], rows["f1"], "o-", label=name)
        for partition, speed, f1 in rows[["partition", "documents_a_minute", "f1"]].to_numpy():
            axes.annotate(partition, (speed, f1), xytext=(4, 4), textcoords="offset points")
    axes.margins(0.1)
    axes.set(title="F1 against speed", xlabel="documents a minute on one thread", ylabel="F1 on test")
    return figure
