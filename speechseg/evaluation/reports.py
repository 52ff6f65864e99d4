"""Scores laid out for people."""

from __future__ import annotations

from collections.abc import Mapping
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
