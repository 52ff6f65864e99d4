"""Names for the kinds of NumPy array in use."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def logit(probabilities: Floats | float) -> Floats:
    clipped = np.clip(np.asarray(probabilities, dtype=float), 1e-7, 1 - 1e-7)
    return np.asarray(np.log(clipped / (1 - clipped)))


def shifted(values: Floats, step: int) -> Floats:
    """Each element's neighbour `step` places on, and NaN past the ends."""
    padding = np.full(abs(step), np.nan)
    padded = np.concatenate([padding, values, padding])
    return padded[abs(step) + step :][: len(values)]
