"""Scores laid out for people."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_TITLES = {
    "k_kappa": "k-kappa",
    "pk": "Pk",
    "windowdiff": "WindowDiff",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
}


def score_table(scores: Mapping[str, Any]) -> str:
    """One document gets no interval, as the bootstrap draws whole documents."""
    several = scores["documents"] > 1
    lines = [f"{'':<12}{'score':>6}" + several * f"   95% interval ({scores['documents']} documents)"]
    for name, title in _TITLES.items():
        low, high = scores[f"{name}_95"]
        lines.append(f"{title:<12}{scores[name]:>6.3f}" + several * f"   {low:.3f} to {high:.3f}")
    return "\n".join(lines) + "\n"


def comparison_table(
    before: Mapping[str, Any], after: Mapping[str, Any], gains: Mapping[str, tuple[float, list[float]]]
) -> str:
    several = after["documents"] > 1
    lines = [f"{'':<12}{'before':>6}{'after':>8}{'change':>8}" + several * "   95% interval"]
    for name, title in _TITLES.items():
        change, (low, high) = gains[name]
        row = f"{title:<12}{before[name]:>6.3f}{after[name]:>8.3f}{change:>+8.3f}"
        lines.append(row + several * f"   {low:+.3f} to {high:+.3f}")
    return "\n".join(lines) + "\n"


def figure(value: float | None, digits: int = 3) -> str:
    """Nothing for one that is missing."""
    return "" if value is None or math.isnan(value) else f"{value:.{digits}f}"


def markdown_table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cell.replace('|', '/') for cell in row)} |" for row in (titles, *rows)]
    return "\n".join([lines[0], "|---" * len(titles) + "|", *lines[1:]])
