"""The stages of `recipes/adapt.yaml`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from speechseg.batch.config import JobConfig
from speechseg.batch.runner import Batch
from speechseg.cli.terminal import emit, say
from speechseg.core.digests import digest
from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import METRICS, Counts, gain, report, scores
from speechseg.evaluation.tables import comparison_table
from speechseg.io.atomic import write_atomically
from speechseg.models.fusion import Fusion
from speechseg.models.manifest import MANIFEST, FusionManifest
from speechseg.models.model import FILES, Model, load_model
from speechseg.segmenter import Segmenter
from speechseg.training.adapter import fit_adapter
from speechseg.training.settings import AdaptSettings
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import open_corpus, with_references

_THRESHOLDS = np.arange(0.18, 0.51, 0.04).round(2).tolist()
_ENOUGH_TO_SCORE = 60


def run(recipe: Recipe, stages: tuple[str, ...], refresh: frozenset[str]) -> bool:
    options = recipe.learning_options
    model, folder = load_model(options.model, options.device), recipe.out_folder / "model"
    if folder.resolve() == model.folder.resolve():
        raise SpeechsegError(folder, "it is the model to adapt, which is never overwritten", "Give another out=.")
    returns = frozenset(["table", "encoded"] if "adapt" in stages else [])
    batch = Batch(recipe.jobs, recipe.scheduler)
    plan = JobConfig(stages, options, None, recipe.cache_folder, refresh, returns)
    results = list(batch.run(open_corpus(recipe).sources, plan, "measure"))
    if "adapt" not in stages:
        return not batch.failed

    results = sorted(with_references(results, recipe), key=lambda result: digest(recipe.seed, result.id))
    if len(results) < 2:
        cause = "it has one paragraphed recording, and one must be set aside"
        raise SpeechsegError(recipe.corpus, cause, "Give at least two; about twenty do well.")
    segmenters = [
        Segmenter(model.fusion, one.table, one.encoded, one.table["word_count"].to_numpy(), options.breaks)
        for one in results
        if one.table is not None and one.encoded
    ]
    after = _cross_validate(model, segmenters, recipe.adapt)
    before = [segmenter.counts() for segmenter in segmenters[: len(after)]]
    figures = {"before": report(before), "after": report(after)}
    gains = {name: gain(after, before, name) for name in METRICS}
    _save(model, _adapted(model, segmenters, recipe.adapt.penalty).manifest, len(segmenters), folder)
    record = {**figures, "gain": gains, "set_aside": [result.id for result in results[: len(after)]]}
    write_atomically(recipe.out_folder / "scores.json", json.dumps(record, indent=1) + "\n")

    say(f"Scored on {len(after)} recordings, set aside in turn; the saved model is fitted on all {len(results)}.")
    emit(comparison_table(figures["before"], figures["after"], gains))
    gained, (least, _) = gains["k_kappa"]
    if gained <= 0:
        say("warning: the new model is no better on the recordings set aside. Keep the old one, or give more of them.")
    elif least <= 0 or len(after) < 3:
        say("warning: the gain may be chance; more recordings would tell.")
    say(f"To use it, add --model {Path(recipe.out) / 'model'}")
    return not batch.failed


def _cross_validate(model: Model, segmenters: Sequence[Segmenter], settings: AdaptSettings) -> list[Counts]:
    """The first recordings' counts, each by a fit without it. One quarter of twenty alone often gets the sign wrong."""
    size = min(max(1, round(settings.set_aside * len(segmenters))), len(segmenters) - 1)
    counts = []
    for first in range(0, min(len(segmenters), _ENOUGH_TO_SCORE), size):
        fusion = _adapted(model, [*segmenters[:first], *segmenters[first + size :]], settings.penalty)
        counts += [replace(segmenter, fusion=fusion).counts() for segmenter in segmenters[first : first + size]]
    return counts


def _adapted(model: Model, segmenters: Sequence[Segmenter], penalty: float) -> Fusion:
    style = fit_adapter(model.fusion, [(one.table, one.inputs) for one in segmenters], penalty)
    styled = Fusion(model.folder, model.fusion.manifest.model_copy(update={"style": style}))
    segmenters = [replace(segmenter, fusion=styled) for segmenter in segmenters]

    def objective(threshold: float) -> float:
        # k-kappa alone would settle for too few breaks where paragraphs are short.
        found = scores([segmenter.counts(threshold) for segmenter in segmenters])
        return found["k_kappa"] + found["f1"]

    return Fusion(model.folder, FusionManifest(threshold=max(_THRESHOLDS, key=objective), style=style))


def _save(model: Model, fusion: FusionManifest, recordings: int, folder: Path) -> None:
    for name in (*FILES, "TERMS.md"):
        if name != MANIFEST and (model.folder / name).is_file():
            write_atomically(folder / name, (model.folder / name).read_bytes())
    training = {**model.manifest.training, "adapted_on_recordings": recordings}
    manifest = model.manifest.model_copy(update={"fusion": fusion, "training": training})
    write_atomically(folder / MANIFEST, manifest.model_dump_json(indent=1) + "\n")
