"""Intervals and tests by a bootstrap that draws whole documents, with a fixed seed."""

from __future__ import annotations

import random
from collections.abc import Sequence

import numpy as np

_RESAMPLES = 1000


def resamples(documents: int) -> list[list[int]]:
    draw = random.Random(0)
    return [draw.choices(range(documents), k=documents) for _ in range(_RESAMPLES)]


def interval(values: Sequence[float]) -> list[float]:
    """The middle 95%."""
    return [round(float(edge), 4) for edge in np.quantile(values, [0.025, 0.975])]


def p_value(differences: Sequence[float]) -> float:
    """Two-sided, from resampled differences. It is never under 0.002, as there are a thousand of them."""
    rarer = min(sum(one <= 0 for one in differences), sum(one >= 0 for one in differences))
    return min(1.0, 2 * (rarer + 1) / (len(differences) + 1))


def mean_interval(values: Sequence[float], documents: Sequence[str]) -> list[float]:
    """Of the mean of values, each of which belongs to a document."""
    owners = np.unique(documents, return_inverse=True)[1]
    sums, counts = np.bincount(owners, values), np.bincount(owners)
    return interval([sums[rows].sum() / counts[rows].sum() for rows in resamples(len(sums))])
