"""Training the fusion on documents that the encoder has not seen, and choosing its decoding on dev."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import torch

from speechseg.core.layers import BoundaryPosteriors
from speechseg.evaluation.metrics import calibration_error, scores
from speechseg.io.atomic import write_atomically
from speechseg.models.fusion import posteriors_for
from speechseg.models.manifest import FUSION_GRAPH, Decoding, FusionManifest, Inputs
from speechseg.models.semicrf import MAX_SENTENCES
from speechseg.training.export import export
from speechseg.training.fusion_inputs import inputs_without
from speechseg.training.fusion_network import Ensemble, FusionNet, input_tensors
from speechseg.training.loop import Report, TrainingRun
from speechseg.training.prosody import ProsodyFit, ablation
from speechseg.training.runs import Runs
from speechseg.training.samples import Sample, all_counts
from speechseg.training.settings import FusionSettings

Corpora: TypeAlias = Mapping[str, Sequence[Sample]]
_RUNS_PER_BATCH = 32
_MIN_STEPS = 30
_SHARE_WITHOUT_TIMES = 0.35


class FusionCorpora(NamedTuple):
    train: Corpora
    dev: Corpora
    audio: Corpora

    @property
    def timed_text(self) -> list[Sample]:
        """Where no training text has times, those of dev give the few weights for pauses."""
        if any(_is_timed(sample) for corpus in self.train.values() for sample in corpus):
            return []
        return [sample for corpus in self.dev.values() for sample in corpus if _is_timed(sample)]


def train_fusion(
    corpora: FusionCorpora, settings: FusionSettings, run: TrainingRun
) -> tuple[FusionManifest, dict[str, Any]]:
    """Leave the graph in the run's folder. Return its manifest, and its figures on dev and on held-out speakers."""
    samples = [sample for corpus in corpora.train.values() for sample in corpus]
    network = fit_ensemble(samples, settings, run.seed, run.report)
    audio = {name: corpus for name, corpus in corpora.audio.items() if corpus}
    spoken, timed = [sample for corpus in audio.values() for sample in corpus], corpora.timed_text
    if spoken or timed:
        network.prosody.copy_(
            ProsodyFit(network, spoken, settings.audio_penalty, timed).weights(network.inputs.prosody)
        )
    decoding, figures = choose_decoding(corpora.dev, network, settings)
    if spoken:
        figures["unheard_speakers"] = ablation(network, audio, timed, settings.audio_penalty, decoding)
    graph = export(network, input_tensors(network.inputs, samples[0]), ["logits", "length_scores"])
    write_atomically(run.folder / FUSION_GRAPH, graph)
    return FusionManifest(inputs=network.inputs, decoding=decoding), figures


def fit_ensemble(samples: Sequence[Sample], settings: FusionSettings, seed: int, report: Report) -> Ensemble:
    inputs = inputs_without(settings.leave_out, has_timed_text=any(map(_is_timed, samples)))
    members: list[FusionNet] = []
    for number in range(settings.members):
        torch.manual_seed(seed * settings.members + number)
        members.append(
            _fit(samples, inputs, settings, lambda share, loss: report((len(members) + share) / settings.members, loss))
        )
    return Ensemble(members, inputs).eval().requires_grad_(False)


def _fit(samples: Sequence[Sample], inputs: Inputs, settings: FusionSettings, report: Report) -> FusionNet:
    """On random runs of sentences, some with their times hidden, so that it also works without them."""
    tensors = [input_tensors(inputs, sample) for sample in samples]
    text, timing = (torch.cat([own[name][0] for own in tensors]) for name in ("text", "timing"))
    runs = Runs.of(samples, overlapping=True)
    # A talk of short paragraphs has more runs, and must not weigh more for it.
    sizes = torch.tensor([len(sample.labels) for sample in samples])
    weights = sizes[runs.owners] / runs.owners.bincount()[runs.owners]
    member = FusionNet(text, timing.shape[1])
    steps = max(_MIN_STEPS, settings.epochs * len(text) // (MAX_SENTENCES * _RUNS_PER_BATCH))
    optimiser = torch.optim.AdamW(member.parameters(), settings.learning_rate, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, settings.learning_rate, steps, pct_start=0.1)
    for step in range(1, steps + 1):
        batch = runs[torch.multinomial(weights, _RUNS_PER_BATCH, replacement=True)]
        has_times = torch.rand(_RUNS_PER_BATCH, 1, 1) > _SHARE_WITHOUT_TIMES
        logits, length_scores = member(text[batch.rows], timing[batch.rows] * has_times)
        loss = batch.loss(logits, batch.paragraph_scores(length_scores)) / batch.sizes.sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        report(step / steps, loss.item())
    return member


def dev_cases(dev: Corpora, network: Ensemble) -> dict[str, tuple[Sequence[Sample], list[BoundaryPosteriors]]]:
    """Every corpus by its text alone, and with its times if it has any."""
    return {
        f"{name}, {'times' if with_times else 'text'}": (
            samples,
            [_posteriors(network, sample, with_times) for sample in samples],
        )
        for name, samples in dev.items()
        for with_times in (False, True)
        if samples and (not with_times or any(map(_is_timed, samples)))
    }


def choose_decoding(dev: Corpora, network: Ensemble, settings: FusionSettings) -> tuple[Decoding, dict[str, Any]]:
    """One for every corpus, with times and without, by the mean k-kappa."""
    cases = dev_cases(dev, network)
    candidates = [
        Decoding(threshold=threshold, damping=damping, doubt_cost=settings.doubt_cost)
        for threshold, damping in product(settings.thresholds, settings.dampings)
    ]
    results = [{name: scores(all_counts(*case, decoding)) for name, case in cases.items()} for decoding in candidates]
    best = int(np.argmax([sum(own["k_kappa"] for own in result.values()) for result in results]))
    figures = {}
    for name, (samples, posteriors) in cases.items():
        probabilities = np.concatenate([own.gaps for own in posteriors])
        error = calibration_error(probabilities, np.concatenate([sample.labels[:-1] for sample in samples]))
        figures[name] = {
            key: round(value, 4) for key, value in {**results[best][name], "calibration_error": error}.items()
        }
    return candidates[best], {"dev": figures}


def _is_timed(sample: Sample) -> bool:
    return bool(sample.table["pause_after"].notna().any())


def _posteriors(network: Ensemble, sample: Sample, with_times: bool) -> BoundaryPosteriors:
    text, timing, prosody = input_tensors(network.inputs, sample).values()
    logits, length_scores = network(text, timing * with_times, prosody * with_times)
    return posteriors_for(sample.table, logits[0].numpy(), length_scores[0].numpy())
