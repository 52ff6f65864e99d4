"""The stages of `recipes/adapt.yaml`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import METRICS, gain, report, scores
from speechseg.evaluation.reports import comparison_table
from speechseg.io.atomic import write_atomically
from speechseg.io.digests import digest
from speechseg.models.bundle import FILES, Model, load_model
from speechseg.models.fusion import Fusion
from speechseg.models.manifest import MANIFEST, FusionManifest
from speechseg.segmenter import Segmenter
from speechseg.stages.batch import Batch
from speechseg.stages.plan import Plan
from speechseg.stages.recipe import Recipe
from speechseg.stages.workspace import open_corpus, with_references
from speechseg.terminal import emit, say
from speechseg.training.style import fit_style

_THRESHOLDS = np.arange(0.18, 0.51, 0.04).round(2).tolist()


def run(recipe: Recipe, stages: tuple[str, ...], refresh: frozenset[str]) -> bool:
    options = recipe.learning_options
    model, folder = load_model(options.model, options.device), recipe.out_folder / "model"
    if folder.resolve() == model.folder.resolve():
        raise SpeechsegError(folder, "it is the model to adapt, which is never overwritten", "Give another out=.")
    returns = frozenset(["table", "encoded"] if "adapt" in stages else [])
    batch = Batch(recipe.jobs, recipe.scheduler)
    plan = Plan(stages, options, None, recipe.cache_folder, refresh, returns)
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
    kept_back = min(max(1, round(recipe.adapt.set_aside * len(results))), len(results) - 1)
    set_aside, training = segmenters[:kept_back], segmenters[kept_back:]
    style = fit_style(model.fusion, [(one.table, one.inputs) for one in training], recipe.adapt.penalty)
    styled = Fusion(model.folder, FusionManifest(threshold=model.fusion.manifest.threshold, style=style))
    threshold = _best_threshold([replace(one, fusion=styled) for one in training])
    before = [one.counts() for one in set_aside]
    after = [replace(one, fusion=styled).counts(threshold) for one in set_aside]
    figures = {"before": report(before), "after": report(after)}
    gains = {name: gain(after, before, name) for name in METRICS}
    _save(model, FusionManifest(threshold=threshold, style=style), len(training), folder)
    record = {**figures, "gain": gains, "set_aside": [result.id for result in results[:kept_back]]}
    write_atomically(recipe.out_folder / "scores.json", json.dumps(record, indent=1) + "\n")

    say(f"Fitted on {len(training)} recordings, and scored on the {kept_back} set aside.")
    emit(comparison_table(figures["before"], figures["after"], gains))
    gained, (least, _) = gains["k_kappa"]
    if gained <= 0:
        say("warning: the new model is no better on the recordings set aside. Keep the old one, or give more of them.")
    elif least <= 0 or kept_back < 3:
        say("warning: the gain may be chance; more recordings would tell.")
    say(f"To use it, add --model {Path(recipe.out) / 'model'}")
    return not batch.failed


def _best_threshold(segmenters: Sequence[Segmenter]) -> float:
    def merit(threshold: float) -> float:
        # k-kappa alone would settle for too few breaks where paragraphs are short.
        found = scores([segmenter.counts(threshold) for segmenter in segmenters])
        return found["k_kappa"] + found["f1"]

    return float(max(_THRESHOLDS, key=merit))


def _save(model: Model, fusion: FusionManifest, recordings: int, folder: Path) -> None:
    for name in (*FILES, "TERMS.md"):
        if name != MANIFEST and (model.folder / name).is_file():
            write_atomically(folder / name, (model.folder / name).read_bytes())
    training = {**model.manifest.training, "adapted_on_recordings": recordings}
    manifest = model.manifest.model_copy(update={"fusion": fusion, "training": training})
    write_atomically(folder / MANIFEST, manifest.model_dump_json(indent=1) + "\n")
