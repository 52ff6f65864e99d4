"""Fitting the fusion's few prosodic weights on the little audio there is, and measuring what they add."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from speechseg.arrays import Floats
from speechseg.evaluation.metrics import gain, report
from speechseg.models.fusion import PROSODY_KINDS
from speechseg.training.fusion_network import Member
from speechseg.training.samples import Sample, all_counts

_STEPS = {"+ pauses": ("pauses",), "+ F0": ("pauses", "f0"), "+ intensity": ("pauses", "f0", "intensity")}
_MOST_FOLDS = 10
# Pauses are known to tell; pitch and loudness have to earn their weight.
_PAUSE_PENALTY_SHARE = 0.1


class ProsodyFit:
    """Everything before the last hidden layer is frozen, and so is computed once."""

    def __init__(
        self, members: Sequence[Member], samples: Sequence[Sample], penalty: float, timing: bool = True
    ) -> None:
        self._members, self._penalty = members, penalty
        self._sizes = [len(sample.labels) for sample in samples]
        self._labels = torch.cat([sample.labels for sample in samples])
        self._prosody = torch.cat([sample.inputs["prosody"] for sample in samples])
        groups = np.unique([sample.group for sample in samples], return_inverse=True)[1]
        self._speakers = torch.from_numpy(np.repeat(groups, self._sizes))
        self._frozen = []
        with torch.no_grad():
            for member in members:
                parts = [
                    member.before_prosody(one.inputs["text"][None], one.inputs["timing"][None] * timing)
                    for one in samples
                ]
                self._frozen.append([torch.cat(part, dim=1)[0] for part in zip(*parts, strict=True)])

    def _logits(self, weights: Tensor) -> Tensor:
        rows = zip(self._members, self._frozen, weights, strict=True)
        return torch.stack(
            [member.finish(direct, last, self._prosody, own) for member, (direct, last), own in rows]
        ).mean(0)

    def weights(self, kinds: Sequence[str] = PROSODY_KINDS, left_out: Tensor | None = None) -> Tensor:
        """For each member. Each speaker gets a bias that is then dropped, since house style is not prosody."""
        used = torch.tensor([kind in kinds for kind in PROSODY_KINDS])[:, None]
        penalties = torch.tensor([_PAUSE_PENALTY_SHARE if kind == "pauses" else 1 for kind in PROSODY_KINDS])[:, None]
        rows = ~self._labels.isnan() if left_out is None else ~self._labels.isnan() & ~left_out
        weights = torch.zeros(len(self._members), *self._members[0].prosody.shape, requires_grad=True)
        biases = torch.zeros(int(self._speakers.max()) + 1, requires_grad=True)
        optimiser = torch.optim.LBFGS(
            [weights, biases], max_iter=40, tolerance_change=1e-4, line_search_fn="strong_wolfe"
        )

        def loss() -> Tensor:
            optimiser.zero_grad()
            logits = self._logits(weights * used) + biases[self._speakers]
            total = binary_cross_entropy_with_logits(logits[rows], self._labels[rows], reduction="sum")
            total = total + self._penalty * (penalties * weights**2).sum() / len(weights) + (biases**2).sum()
            total.backward()
            return total

        if kinds and rows.any():
            optimiser.step(loss)
        return (weights * used).detach()

    def for_unheard_speakers(self, kinds: Sequence[str]) -> list[Floats]:
        """Each sample's logits, by weights that were fitted without its speaker."""
        logits, folds = torch.zeros(len(self._labels)), self._speakers % _MOST_FOLDS
        for fold in set(folds.tolist()):
            logits = torch.where(folds == fold, self._logits(self.weights(kinds, folds == fold)).detach(), logits)
        return [part.numpy() for part in logits.split(self._sizes)]


def ablation(
    members: Sequence[Member], corpora: Mapping[str, Sequence[Sample]], penalty: float, threshold: float
) -> dict[str, Any]:
    """For each corpus: k-kappa from text, then as each kind of evidence joins, with its gain over the row before."""
    samples = [sample for corpus in corpora.values() for sample in corpus]
    timed = ProsodyFit(members, samples, penalty)
    logits = {"text": ProsodyFit(members, samples, penalty, timing=False).for_unheard_speakers(())}
    logits |= {step: timed.for_unheard_speakers(kinds) for step, kinds in _STEPS.items()}
    counts = {step: all_counts(samples, own, threshold) for step, own in logits.items()}

    figures: dict[str, Any] = {}
    first = 0
    for name, corpus in corpora.items():
        own = {step: rows[first : first + len(corpus)] for step, rows in counts.items()}
        first += len(corpus)
        figures[name] = {}
        for before, (step, rows) in zip([None, *own], own.items(), strict=False):
            row = figures[name][step] = {
                key: value for key, value in report(rows).items() if key in ("k_kappa", "k_kappa_95", "f1")
            }
            if before:
                row["gain"], row["gain_95"] = gain(rows, own[before])
                row["gain_over_text"], row["gain_over_text_95"] = gain(rows, own["text"])
    return figures
