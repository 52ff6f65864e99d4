"""Fitting the fusion's few prosodic weights on the little audio there is, and measuring what they add."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from speechseg.evaluation.metrics import gain, report
from speechseg.models.fusion import PROSODY_KINDS, posteriors_for
from speechseg.models.semicrf import BoundaryPosteriors
from speechseg.training.fusion_network import FusionNet
from speechseg.training.runs import Runs
from speechseg.training.samples import Sample, all_counts

_STEPS = {"+ pauses": ("pauses",), "+ F0": ("pauses", "f0"), "+ intensity": ("pauses", "f0", "intensity")}
_MAX_FOLDS = 10
# Pauses are known to tell; pitch and loudness have to earn their weight.
_PAUSE_PENALTY_SHARE = 0.1


class ProsodyFit:
    """Everything before the last hidden layer is frozen, and so is computed once."""

    def __init__(
        self, members: Sequence[FusionNet], samples: Sequence[Sample], penalty: float, timing: bool = True
    ) -> None:
        self._members, self._samples, self._penalty = members, samples, penalty
        self._sizes = [len(sample.labels) for sample in samples]
        self._runs = Runs.of(samples, overlapping=False)
        self._prosody = torch.cat([sample.inputs["prosody"] for sample in samples])
        groups = np.unique([sample.group for sample in samples], return_inverse=True)[1]
        self._speakers = torch.from_numpy(groups)
        self._frozen = []
        with torch.no_grad():
            inputs = [(one.inputs["text"], one.inputs["prosody"] * timing) for one in samples]
            lengths = [[member.length_scores(*own) for member in members] for own in inputs]
            self._lengths = torch.stack([torch.stack(own).mean(0) for own in lengths])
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
        runs = self._runs if left_out is None else self._runs[~left_out[self._runs.owners]]
        paragraph_scores = runs.paragraph_scores(self._lengths[runs.owners])
        weights = torch.zeros(len(self._members), *self._members[0].prosody.shape, requires_grad=True)
        biases = torch.zeros(int(self._speakers.max()) + 1, requires_grad=True)
        optimiser = torch.optim.LBFGS(
            [weights, biases], max_iter=40, tolerance_change=1e-4, line_search_fn="strong_wolfe"
        )

        def loss() -> Tensor:
            optimiser.zero_grad()
            logits = self._logits(weights * used)[runs.rows] + biases[self._speakers[runs.owners], None]
            total = runs.loss(logits, paragraph_scores)
            total = total + self._penalty * (penalties * weights**2).sum() / len(weights) + (biases**2).sum()
            total.backward()
            return total

        if kinds and len(runs):
            optimiser.step(loss)
        return (weights * used).detach()

    def held_out_posteriors(self, kinds: Sequence[str]) -> list[BoundaryPosteriors]:
        """Each sample's, by weights that were fitted without its speaker."""
        folds = self._speakers % _MAX_FOLDS
        logits = {
            fold: self._logits(self.weights(kinds, folds == fold)).detach().split(self._sizes)
            for fold in set(folds.tolist())
        }
        return [
            posteriors_for(sample.table, logits[fold][index].numpy(), self._lengths[index].numpy())
            for index, (sample, fold) in enumerate(zip(self._samples, folds.tolist(), strict=True))
        ]


def ablation(
    members: Sequence[FusionNet], corpora: Mapping[str, Sequence[Sample]], penalty: float, threshold: float
) -> dict[str, Any]:
    """For each corpus: k-kappa from text, then as each kind of evidence joins, with its gain over the row before."""
    samples = [sample for corpus in corpora.values() for sample in corpus]
    timed = ProsodyFit(members, samples, penalty)
    posteriors = {"text": ProsodyFit(members, samples, penalty, timing=False).held_out_posteriors(())}
    posteriors |= {step: timed.held_out_posteriors(kinds) for step, kinds in _STEPS.items()}
    counts = {step: all_counts(samples, own, threshold) for step, own in posteriors.items()}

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
