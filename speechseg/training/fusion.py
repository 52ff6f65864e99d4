"""Training the fused segmenter on documents that the encoder has not seen."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import torch

from speechseg.evaluation.metrics import calibration_error, scores
from speechseg.models.fusion import GRAPH, PROSODY_KINDS, posteriors_for
from speechseg.models.manifest import FusionManifest
from speechseg.models.semicrf import MAX_SENTENCES, BoundaryPosteriors
from speechseg.training.export import export
from speechseg.training.fusion_network import Ensemble, FusionNet
from speechseg.training.loop import Report
from speechseg.training.prosody import ProsodyFit, ablation
from speechseg.training.runs import Runs
from speechseg.training.samples import Sample, all_counts
from speechseg.training.settings import FusionSettings

Corpora: TypeAlias = Mapping[str, Sequence[Sample]]
_RUNS_PER_BATCH = 32
_MIN_STEPS = 30
_SHARE_WITHOUT_TIMES = 0.35
_THRESHOLDS = (0.22, 0.25, 0.27, 0.29, 0.31, 0.34, 0.38)


def train_fusion(
    train: Corpora, dev: Corpora, audio: Corpora, settings: FusionSettings, seed: int, folder: Path, report: Report
) -> tuple[FusionManifest, dict[str, Any]]:
    """Leave the graph in `folder`; return its manifest, and its figures on dev and on unheard speakers."""
    samples = [sample for corpus in train.values() for sample in corpus]
    members: list[FusionNet] = []
    for number in range(settings.members):
        torch.manual_seed(seed * settings.members + number)
        members.append(
            _fit(samples, settings, lambda share, loss: report((len(members) + share) / settings.members, loss))
        )
    network = Ensemble(members).eval().requires_grad_(False)

    audio = {name: corpus for name, corpus in audio.items() if corpus}
    if heard := [sample for corpus in audio.values() for sample in corpus]:
        for member, weights in zip(members, ProsodyFit(members, heard, settings.audio_penalty).weights(), strict=True):
            member.prosody.copy_(weights)
    threshold, figures = _tuned_on(dev, network)
    if heard:
        figures["unheard_speakers"] = ablation(members, audio, settings.audio_penalty, threshold)
    example = {name: rows[None] for name, rows in samples[0].inputs.items()}
    export(network, example, ["logits", "length_scores"], folder / GRAPH)
    return FusionManifest(threshold=threshold), figures


def _fit(samples: Sequence[Sample], settings: FusionSettings, report: Callable[[float, float], None]) -> FusionNet:
    """On random runs of sentences, some with their times hidden, so that it also works without them."""
    text, timing = (torch.cat([sample.inputs[name] for sample in samples]) for name in ("text", "timing"))
    runs = Runs.of(samples, overlapping=True)
    # A talk of short paragraphs has more runs, and must not weigh more for it.
    weights = (
        torch.tensor([len(sample.labels) for sample in samples])[runs.owners] / runs.owners.bincount()[runs.owners]
    )
    member = FusionNet(text, timing.shape[1], len(PROSODY_KINDS))
    steps = max(_MIN_STEPS, settings.epochs * len(text) // (MAX_SENTENCES * _RUNS_PER_BATCH))
    optimiser = torch.optim.AdamW(member.parameters(), settings.learning_rate, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, settings.learning_rate, steps, pct_start=0.1)
    for step in range(1, steps + 1):
        batch = runs[torch.multinomial(weights, _RUNS_PER_BATCH, replacement=True)]
        has_times = torch.rand(_RUNS_PER_BATCH, 1, 1) > _SHARE_WITHOUT_TIMES
        no_prosody = torch.zeros(*batch.rows.shape, len(PROSODY_KINDS))
        logits, length_scores = member(text[batch.rows], timing[batch.rows] * has_times, no_prosody)
        loss = batch.loss(logits, batch.paragraph_scores(length_scores)) / batch.sizes.sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        report(step / steps, loss.item())
    return member


def _posteriors(network: Ensemble, sample: Sample, with_times: bool) -> BoundaryPosteriors:
    text, timing, prosody = (rows[None] for rows in sample.inputs.values())
    logits, length_scores = network(text, timing * with_times, prosody * with_times)
    return posteriors_for(sample.table, logits[0].numpy(), length_scores[0].numpy())


def _tuned_on(dev: Corpora, network: Ensemble) -> tuple[float, dict[str, Any]]:
    """One threshold for every corpus, with times and without."""
    cases = {
        f"{name}, {'times' if with_times else 'text'}": (
            samples,
            [_posteriors(network, one, with_times) for one in samples],
        )
        for name, samples in dev.items()
        for with_times in (False, True)
        if samples and (not with_times or any(one.inputs["timing"].any() for one in samples))
    }
    results = {
        threshold: {name: scores(all_counts(*case, threshold)) for name, case in cases.items()}
        for threshold in _THRESHOLDS
    }
    best = max(results, key=lambda threshold: sum(result["k_kappa"] for result in results[threshold].values()))
    figures = {}
    for name, (samples, posteriors) in cases.items():
        probabilities = np.concatenate([own.gaps for own in posteriors])
        error = calibration_error(probabilities, np.concatenate([sample.labels[:-1] for sample in samples]))
        figures[name] = {
            key: round(value, 4) for key, value in {**results[best][name], "calibration_error": error}.items()
        }
    return best, {"dev": figures}
