"""The stages of `recipes/adapt.yaml`."""

from __future__ import annotations

import json
import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from speechseg.batch.config import JobConfig, nothing
from speechseg.core.digests import digest
from speechseg.core.layers import BoundaryPosteriors
from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import METRICS, Counts, gain, report, scores
from speechseg.evaluation.tables import comparison_table
from speechseg.models.fusion import Fusion, input_values
from speechseg.models.manifest import MANIFEST, Decoding
from speechseg.models.model import Model
from speechseg.pipeline.runner import Pipeline
from speechseg.training.adapter import fit_adapter
from speechseg.training.samples import Sample
from speechseg.workflows.pipelines import recording_stages
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import MODEL_FOLDER, Outcome, open_corpus, with_references

_log = logging.getLogger(__name__)
_THRESHOLDS = np.arange(0.18, 0.51, 0.04).round(2).tolist()
_ENOUGH_TO_SCORE = 60


def run(recipe: Recipe, stages: tuple[str, ...], refresh: frozenset[str]) -> Outcome:
    pipeline = Pipeline.of(recipe.learning_options, recording_stages(stages))
    models, folder = pipeline.resources.models, recipe.out_folder / MODEL_FOLDER
    if models.folder and folder.resolve() == models.folder.resolve():
        raise SpeechsegError(folder, "it is the model to adapt, which is never overwritten", "Give another out=.")
    workspace, jobs = open_corpus(recipe)
    if "adapt" not in stages:
        list(
            workspace.batch.run(
                jobs, JobConfig(pipeline, nothing, cache=recipe.cache_folder, refresh=refresh), "measure"
            )
        )
        return workspace.finish()

    workspace.check_model_folder(())
    config = JobConfig(pipeline, Sample.of, cache=recipe.cache_folder, refresh=refresh)
    samples = with_references(list(workspace.batch.values(jobs, config, "measure")), recipe)
    used = Counter(models.for_language(sample.language) for sample in samples)
    if len(used) > 1:
        cause = "its recordings are in languages that take different models"
        raise SpeechsegError(recipe.corpus, cause, "Give model=open, or one language at a time.")
    if len(samples) < 2:
        cause = "it has one paragraphed recording, and one must be held out"
        raise SpeechsegError(recipe.corpus, cause, "Give at least two; about twenty do well.")
    (model,) = used
    samples.sort(key=lambda sample: digest(recipe.seed, sample.id))

    after = _cross_validate(model.fusion, samples, recipe)
    before = _counts(model.fusion, samples[: len(after)], recipe)
    figures = {"before": report(before), "after": report(after)}
    gains = {name: gain(after, before, name) for name in METRICS}
    workspace.write_model(_model_files(model, _adapted(model.fusion, samples, recipe), len(samples)))
    record = {**figures, "gain": gains, "set_aside": [sample.id for sample in samples[: len(after)]]}
    workspace.write({"scores.json": json.dumps(record, indent=1) + "\n"})

    _log.info("Cross-validated on %d recordings; the saved model is fitted on all %d.", len(after), len(samples))
    gained, (least, _) = gains["k_kappa"]
    if gained <= 0:
        _log.warning("the new model is no better on held-out recordings. Keep the old one, or give more of them.")
    else:
        if least <= 0 or len(after) < 3:
            _log.warning("the gain may be chance; more recordings would tell.")
        _log.info("To use it, add --model %s", Path(recipe.out) / MODEL_FOLDER)
    return workspace.finish(comparison_table(figures["before"], figures["after"], gains))


def _posteriors(fusion: Fusion, sample: Sample) -> BoundaryPosteriors:
    return fusion.posteriors(sample.table, input_values(fusion.manifest.inputs, sample.evidence))


def _counts(fusion: Fusion, samples: Sequence[Sample], recipe: Recipe) -> list[Counts]:
    return [sample.counts(_posteriors(fusion, sample), fusion.manifest.decoding, recipe.breaks) for sample in samples]


def _cross_validate(fusion: Fusion, samples: Sequence[Sample], recipe: Recipe) -> list[Counts]:
    """The first recordings' counts, each by a fit without it. One quarter of twenty alone often gets the sign wrong."""
    size = min(max(1, round(recipe.adapt.set_aside * len(samples))), len(samples) - 1)
    counts = []
    for first in range(0, min(len(samples), _ENOUGH_TO_SCORE), size):
        adapted = _adapted(fusion, [*samples[:first], *samples[first + size :]], recipe)
        counts += _counts(adapted, samples[first : first + size], recipe)
    return counts


def _adapted(fusion: Fusion, samples: Sequence[Sample], recipe: Recipe) -> Fusion:
    recordings = [(sample.table, input_values(fusion.manifest.inputs, sample.evidence)) for sample in samples]
    adapted = fusion.with_changes(adapter=fit_adapter(fusion, recordings, recipe.adapt.penalty))
    posteriors = [adapted.posteriors(*recording) for recording in recordings]

    def objective(decoding: Decoding) -> float:
        # k-kappa alone would settle for too few breaks where paragraphs are short.
        found = scores([one.counts(own, decoding, recipe.breaks) for one, own in zip(samples, posteriors, strict=True)])
        return found["k_kappa"] + found["f1"]

    candidates = [fusion.manifest.decoding.model_copy(update={"threshold": threshold}) for threshold in _THRESHOLDS]
    return adapted.with_changes(decoding=max(candidates, key=objective))


def _model_files(model: Model, fusion: Fusion, recordings: int) -> dict[str, str | bytes]:
    """With copies of the graphs: the style fits these weights alone, and an upgrade replaces the bundled ones."""
    paths = {name: model.folder / name for name in (*model.own_files, "TERMS.md")}
    changes = {
        "name": model.manifest.name.removesuffix(", adapted") + ", adapted",
        "fusion": fusion.manifest,
        "training": {**model.manifest.training, "adapted_on_recordings": recordings},
    }
    files: dict[str, str | bytes] = {name: path.read_bytes() for name, path in paths.items() if path.is_file()}
    return files | {MANIFEST: model.manifest.model_copy(update=changes).to_json()}
