"""Runs of whole reference paragraphs, and their likelihood under the model of `models/semicrf.py`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from speechseg.models.semicrf import FEW_SENTENCES, MAX_SENTENCES, WORD_KNOTS
from speechseg.training.samples import Sample


@dataclass(frozen=True)
class Runs:
    """Each run is 64 rows of the samples laid end to end. It opens a paragraph, and is scored to its last break."""

    rows: Tensor
    sizes: Tensor
    """How many of its rows are scored."""
    owners: Tensor
    """The sample that it comes from."""
    ends: Tensor
    word_counts: Tensor

    @classmethod
    def of(cls, samples: Sequence[Sample], overlapping: bool) -> Runs:
        """From every paragraph on, or so that each paragraph is scored once."""
        ends = torch.from_numpy(np.concatenate([sample.labels != 0 for sample in samples]))
        found, offset = [], 0
        for owner, sample in enumerate(samples):
            stop, free_from = offset + len(sample.labels), offset
            edges = np.array([offset, *(offset + 1 + np.flatnonzero(ends[offset:stop]))])
            for first in edges[:-1]:
                last_edge = edges[np.searchsorted(edges, first + MAX_SENTENCES, "right") - 1]
                if last_edge > first + 1 and (overlapping or first >= free_from):
                    found.append((first, last_edge - first, owner))
                    free_from = last_edge
            offset = stop
        firsts, sizes, owners = torch.tensor(found, dtype=torch.int64).reshape(-1, 3).T
        rows = (firsts[:, None] + torch.arange(MAX_SENTENCES)) % len(ends)
        word_counts = torch.from_numpy(np.concatenate([sample.table["word_count"] for sample in samples]))
        return cls(rows, sizes, owners, ends[rows], word_counts[rows])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: Tensor) -> Runs:
        return Runs(*(values[which] for values in vars(self).values()))

    def paragraph_scores(self, length_scores: Tensor) -> Tensor:
        """[run, first sentence, last sentence]: what the paragraph between them scores for its length."""
        reached = self.word_counts.cumsum(1)
        words = reached[:, None, :] - (reached - self.word_counts)[:, :, None]
        place = np.interp(np.log(words.clamp(min=1).numpy()), WORD_KNOTS, np.arange(len(WORD_KNOTS)))
        knot = torch.from_numpy(np.minimum(place.astype(int), len(WORD_KNOTS) - 2))
        low, high = (length_scores.gather(1, (knot + step).flatten(1)).view_as(knot) for step in (0, 1))
        scores = torch.lerp(low, high, torch.from_numpy(place).float() - knot)
        for extra in range(FEW_SENTENCES):
            diagonal = torch.diag(torch.ones(MAX_SENTENCES - extra), extra)
            scores = scores + diagonal * length_scores[:, len(WORD_KNOTS) + extra, None, None]
        return scores

    def loss(self, logits: Tensor, paragraph_scores: Tensor) -> Tensor:
        """The negative log likelihood of the reference breaks, summed over the runs."""
        places = torch.arange(MAX_SENTENCES)
        scores = paragraph_scores.double() + logits[:, None, :].clamp(-9, 9)
        # The forward algorithm's sums, solved at once as a triangular system.
        weights = scores.exp().triu()
        system = torch.eye(MAX_SENTENCES) - torch.nn.functional.pad(weights[:, 1:], (0, 0, 0, 1)).mT
        totals = torch.linalg.solve_triangular(system, weights[:, 0, :, None], upper=False)[..., 0]
        is_end = self.ends & (places < self.sizes[:, None])
        firsts = torch.where(is_end, places + 1, 0).cummax(1).values.roll(1, 1) * (places > 0)
        reference = scores.gather(1, firsts[:, None, :])[:, 0] * is_end
        log_totals: Tensor = totals.gather(1, self.sizes[:, None] - 1).log()
        return (log_totals.sum() - reference.sum()).float()
