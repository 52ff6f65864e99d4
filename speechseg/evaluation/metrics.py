"""Pk, WindowDiff, k-kappa and boundary F1, from counts pooled over documents.

k-kappa follows Lai et al.'s description of Niekrasz and Moore's measure: Cohen's kappa over windows
that hold a break or not, with k - 1 empty gaps added at each end.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.evaluation.bootstrap import interval, resamples

WINDOW = 3
METRICS = ("k_kappa", "pk", "windowdiff", "precision", "recall", "f1")


class Counts(NamedTuple):
    agreed_breaks: int
    reference_breaks: int
    predicted_breaks: int
    windows: int
    presence_errors: int
    count_errors: int
    padded_windows: int
    padded_reference: int
    padded_predicted: int
    padded_both: int


def count(reference: Sequence[bool], predicted: Sequence[bool], k: int = WINDOW) -> Counts:
    """One document's counts, from a flag for each gap between its sentences."""
    flags = np.array([reference, predicted], dtype=int).reshape(2, -1)
    running = np.cumsum(np.pad(flags, ((0, 0), (k, k - 1))), axis=1)
    padded = running[:, k:] - running[:, :-k]
    inner = padded[:, k - 1 : flags.shape[1]]
    totals = (
        *(flags.all(axis=0).sum(), *flags.sum(axis=1)),
        *(inner.shape[1], np.sum((inner[0] > 0) != (inner[1] > 0)), np.sum(inner[0] != inner[1])),
        *(padded.shape[1], *(padded > 0).sum(axis=1), padded.all(axis=0).sum()),
    )
    return Counts(*map(int, totals))


def scores(documents: Sequence[Counts] | Floats) -> dict[str, float]:
    total = Counts(*np.sum(documents, axis=0).tolist())
    real, said, both, size = total.padded_reference, total.padded_predicted, total.padded_both, total.padded_windows
    by_chance = real * (size - said) + said * (size - real)
    return {
        "k_kappa": 1 - size * (real + said - 2 * both) / by_chance if by_chance else 1.0,
        "pk": total.presence_errors / max(total.windows, 1),
        "windowdiff": total.count_errors / max(total.windows, 1),
        "precision": total.agreed_breaks / max(total.predicted_breaks, 1),
        "recall": total.agreed_breaks / max(total.reference_breaks, 1),
        "f1": 2 * total.agreed_breaks / max(total.reference_breaks + total.predicted_breaks, 1),
    }


def report(documents: Sequence[Counts]) -> dict[str, Any]:
    """Each metric, and as `<metric>_95` its bootstrap interval over documents."""
    table = np.array(documents)
    resampled = [scores(table[rows]) for rows in resamples(len(table))]
    return {
        "documents": len(documents),
        **{name: round(value, 4) for name, value in scores(documents).items()},
        **{f"{name}_95": interval([sample[name] for sample in resampled]) for name in METRICS},
    }


def gain(better: Sequence[Counts], baseline: Sequence[Counts], metric: str = "k_kappa") -> tuple[float, list[float]]:
    """The difference on the same documents, with its paired bootstrap interval."""
    difference = scores(better)[metric] - scores(baseline)[metric]
    return round(difference, 4), interval(resampled_gains(better, baseline, metric))


def resampled_gains(better: Sequence[Counts], baseline: Sequence[Counts], metric: str = "k_kappa") -> list[float]:
    first, second = np.array(better), np.array(baseline)
    return [scores(first[rows])[metric] - scores(second[rows])[metric] for rows in resamples(len(first))]


def calibration_error(probabilities: Floats, labels: Sequence[bool] | Floats, bins: int = 10) -> float:
    """Expected calibration error, over bins of equal width."""
    binned = np.minimum((probabilities * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(binned, probabilities - np.asarray(labels, float))).sum() / len(probabilities))
