"""Fitting the fusion's few prosodic weights on the little audio there is, and measuring what they add."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from speechseg.core.layers import BoundaryPosteriors
from speechseg.evaluation.metrics import gain, report
from speechseg.models.fusion import posteriors_for
from speechseg.models.inputs import kind_of
from speechseg.models.manifest import Decoding
from speechseg.training.fusion_network import Ensemble, input_tensors
from speechseg.training.runs import Runs
from speechseg.training.samples import Sample, all_counts

_STEPS = {"+ pauses": ("pauses",), "+ F0": ("pauses", "f0"), "+ intensity": ("pauses", "f0", "intensity")}
_MAX_FOLDS, _NO_FOLD = 20, -1
# Pauses are known to tell; pitch and loudness have to earn their weight.
_PAUSE_PENALTY_SHARE = 0.1


class ProsodyFit:
    """The network is frozen, so its logits are computed once. A fold is a speaker, unless there are very many.

    `timed` are documents with times and no audio, which help to fit every fold's weights for pauses.
    """

    def __init__(
        self,
        network: Ensemble,
        samples: Sequence[Sample],
        penalty: float,
        timed: Sequence[Sample] = (),
        with_times: bool = True,
    ) -> None:
        self._names, self._samples, self._penalty = network.inputs.prosody, samples, penalty
        everything = [*samples, *timed]
        tensors = [input_tensors(network.inputs, sample).values() for sample in everything]
        outputs = [network.before_prosody(text, timing * with_times) for text, timing, _ in tensors]
        self._logits = torch.cat([logits[0] for logits, _ in outputs])
        self._lengths = torch.cat([length_scores for _, length_scores in outputs])
        self._prosody = torch.cat([own[0] * with_times for _, _, own in tensors])
        self._runs = Runs.of(everything, overlapping=False)
        heard, unheard = (_numbered([sample.group for sample in own]) for own in (samples, timed))
        self._speakers = torch.cat([heard, len(samples) + unheard])
        self._paragraph_scores = self._runs.paragraph_scores(self._lengths[self._runs.owners])
        self._fold_of = torch.cat([heard % _MAX_FOLDS, torch.full_like(unheard, _NO_FOLD)])
        self.folds: list[int] = (heard % _MAX_FOLDS).unique().tolist()

    def names_of(self, kinds: Collection[str]) -> list[str]:
        return [name for name in self._names if kind_of(name) in kinds]

    def weights(self, names: Collection[str], held_out: Collection[int] = ()) -> Tensor:
        """For these inputs, without these folds. Each speaker's bias is then dropped: house style is not prosody."""
        used = torch.tensor([name in names for name in self._names])
        penalties = torch.tensor([_PAUSE_PENALTY_SHARE if kind_of(name) == "pauses" else 1 for name in self._names])
        kept = ~self._is_in(held_out)
        runs, paragraph_scores = self._runs[kept], self._paragraph_scores[kept]
        weights = torch.zeros(len(self._names), requires_grad=True)
        biases = torch.zeros(int(self._speakers.max()) + 1, requires_grad=True)
        optimiser = torch.optim.LBFGS(
            [weights, biases], max_iter=40, tolerance_change=1e-4, line_search_fn="strong_wolfe"
        )

        def loss() -> Tensor:
            optimiser.zero_grad()
            logits = self._logits_with(weights * used)[runs.rows]
            total = runs.loss(logits + biases[self._speakers[runs.owners], None], paragraph_scores)
            total = total + self._penalty * (penalties * weights**2).sum() + (biases**2).sum()
            total.backward()
            return total

        if used.any() and len(runs):
            optimiser.step(loss)
        return (weights * used).detach()

    def loss(self, weights: Tensor, fold: int) -> float:
        """The negative log likelihood of one fold's reference breaks."""
        own = self._is_in([fold])
        runs = self._runs[own]
        return runs.loss(self._logits_with(weights)[runs.rows], self._paragraph_scores[own]).item()

    def held_out_weights(self, names: Collection[str]) -> dict[int, Tensor]:
        return {fold: self.weights(names, [fold]) for fold in self.folds}

    def posteriors(self, weights: Mapping[int, Tensor]) -> list[BoundaryPosteriors]:
        """Each sample's, by its fold's weights."""
        sizes = [len(sample.labels) for sample in self._samples]
        logits = {fold: self._logits_with(own)[: sum(sizes)].split(sizes) for fold, own in weights.items()}
        return [
            posteriors_for(sample.table, logits[fold][index].numpy(), self._lengths[index].numpy())
            for index, (sample, fold) in enumerate(zip(self._samples, self._fold_of.tolist(), strict=False))
        ]

    def _logits_with(self, weights: Tensor) -> Tensor:
        return self._logits + self._prosody @ weights

    def _is_in(self, folds: Collection[int]) -> Tensor:
        return torch.isin(self._fold_of[self._runs.owners], torch.tensor(list(folds), dtype=torch.int64))


def _numbered(groups: Sequence[str]) -> Tensor:
    return torch.from_numpy(np.unique(groups, return_inverse=True)[1])


def ablation(
    network: Ensemble,
    corpora: Mapping[str, Sequence[Sample]],
    timed_text: Sequence[Sample],
    penalty: float,
    decoding: Decoding,
) -> dict[str, Any]:
    """For each corpus: k-kappa from text, then as each kind of evidence joins, with its gain over the row before."""
    samples = [sample for corpus in corpora.values() for sample in corpus]
    timed = ProsodyFit(network, samples, penalty, timed_text)
    untimed = ProsodyFit(network, samples, penalty, with_times=False)
    posteriors = {"text": untimed.posteriors(untimed.held_out_weights(()))}
    for step, kinds in _STEPS.items():
        posteriors[step] = timed.posteriors(timed.held_out_weights(timed.names_of(kinds)))
    counts = {step: all_counts(samples, own, decoding) for step, own in posteriors.items()}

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
