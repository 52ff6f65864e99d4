"""How much each place in a window counts when overlapping windows disagree (Abbasi et al., section 3.2.2)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.settings import WindowSettings


@dataclass(frozen=True)
class EdgeLoss:
    """Mean validation loss at each distance from a window's left and right edge."""

    left: Sequence[float]
    right: Sequence[float]

    @classmethod
    def from_windows(cls, losses: Sequence[Floats]) -> EdgeLoss:
        """Each sentence counts for the edge that it is nearer to."""
        sides = [[row[: (len(row) + 1) // 2] for row in losses], [row[::-1][: len(row) // 2] for row in losses]]
        left, right = (
            [
                round(float(np.mean([row[at] for row in rows if at < len(row)])), 5)
                for at in range(max(map(len, rows), default=0))
                # Offsets that few windows reach are mostly noise.
                if sum(at < len(row) for row in rows) >= 0.1 * len(rows)
            ]
            for rows in sides
        )
        return cls(left, right)

    def confidence(self) -> tuple[Floats, Floats]:
        """For each side: 0 where the loss is worst, rising to 1, and never falling inward."""
        losses = np.array([*self.left, *self.right])
        if not len(self.left) or not len(self.right):
            return np.ones(1), np.ones(1)
        spread = 3 * losses.std()
        quality = 1 - np.clip(np.clip(losses, losses.mean() - spread, losses.mean() + spread), 0, 1)
        left, right = map(np.maximum.accumulate, np.split(quality, [len(self.left)]))
        lowest, highest = min(left[0], right[0]), max(left[-1], right[-1])
        if highest == lowest:
            return np.ones_like(left), np.ones_like(right)
        return (left - lowest) / (highest - lowest), (right - lowest) / (highest - lowest)


def position_weights(count: int, settings: WindowSettings, edge_loss: EdgeLoss) -> Floats:
    """The weights of a window's `count` scored sentences."""
    from_left = np.arange(count)
    from_right = from_left[::-1]
    distance = np.minimum(from_left, from_right)
    rise = np.minimum(distance, settings.k) / settings.k
    if settings.weighting == "uniform":
        return np.ones(count)
    if settings.weighting == "polynomial":
        rise = 1 - (1 - rise) ** settings.p
    elif settings.weighting == "loss":
        left, right = (side[: settings.k] for side in edge_loss.confidence())
        edges = np.where(
            from_left <= from_right,
            left[np.minimum(from_left, len(left) - 1)],
            right[np.minimum(from_right, len(right) - 1)],
        )
        rise = np.where(distance < settings.k, edges, max(left[-1], right[-1]))
    return np.asarray(settings.epsilon + (1 - settings.epsilon) * rise)
