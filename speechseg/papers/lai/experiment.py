"""The stages of `recipes/lai2016.yaml`."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from speechseg.batch.config import JobConfig, nothing
from speechseg.batch.executors import run_each
from speechseg.batch.feature_sets import as_example, lacking_parts, lacking_warning
from speechseg.core.digests import digest, file_digest
from speechseg.core.progress import progress
from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import METRICS, Counts, report
from speechseg.featurizers.sets.annotation import Annotator
from speechseg.featurizers.sets.catalogue import parts_of
from speechseg.featurizers.sets.dataset import Example
from speechseg.io.cache import Cache
from speechseg.papers.folds import speaker_folds
from speechseg.papers.lai.fold import Fold, run_fold
from speechseg.papers.lai.rows import PUBLISHED, Row, plan_rows
from speechseg.papers.lai.significance import paired_tests
from speechseg.papers.lai.tables import tables
from speechseg.pipeline.runner import Pipeline
from speechseg.pipeline.stages import TABLE_LAYERS
from speechseg.workflows.pipelines import recording_stages
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import Outcome, open_corpus, with_references

_log = logging.getLogger(__name__)
_MIN_SPEAKERS = 3
_MIN_SHARE_MEASURED = 0.5


def run(recipe: Recipe, stages: tuple[str, ...], refresh: frozenset[str]) -> Outcome:
    annotator = Annotator.find(recipe.linguistics.stanza_models)
    workspace, jobs = open_corpus(recipe, warns=False)
    pipeline = Pipeline.of(recipe.learning_options, recording_stages(stages), annotator=annotator, wanted=TABLE_LAYERS)
    if "crossvalidate" not in stages:
        list(
            workspace.batch.run(
                jobs, JobConfig(pipeline, nothing, cache=recipe.cache_folder, refresh=refresh), "measure"
            )
        )
        return workspace.finish()
    config = JobConfig(pipeline, as_example, cache=recipe.cache_folder, refresh=refresh)
    examples = with_references(list(workspace.batch.values(jobs, config, "measure")), recipe)

    lacking = lacking_parts(parts_of(recipe.lai.sets), annotator)
    if warning := lacking_warning(lacking):
        _log.warning("%s", warning)
    for part, column, reason in (("timing", "duration", "times"), ("contours", "f0_mean", "audio")):
        measured = sum(example.table[column].notna().any() for example in examples)
        if measured < _MIN_SHARE_MEASURED * len(examples):
            lacking[part] = f"{reason} for only {measured} of {len(examples)} documents"
            _log.warning("skipping the rows that need %s, as there is %s", reason, lacking[part])
    rows = plan_rows(recipe.lai, lacking)
    folds = _folds(recipe, examples, [row for row in rows if not row.is_skipped], refresh)
    counts = _cross_validate(recipe, folds)
    if "tables" not in stages:
        return workspace.finish()
    table = pd.DataFrame([_scored(row, counts.get(row)) for row in rows]).astype({"documents": "Int64"})
    tests = paired_tests(counts)
    page = tables(table, tests, _about(examples, len(folds), annotator))
    files = {"results.csv": table, "significance.csv": tests}
    texts = {name: rows.to_csv(index=False, lineterminator="\n") for name, rows in files.items()}
    workspace.write({**texts, "tables.md": page})
    _log.info("The results are in %s", recipe.out)
    return workspace.finish(page)


def _folds(recipe: Recipe, examples: Sequence[Example], rows: Sequence[Row], refresh: frozenset[str]) -> list[Fold]:
    groups = [example.group for example in examples]
    speakers = len(set(groups))
    if speakers < _MIN_SPEAKERS:
        cause = f"cross-validation needs {_MIN_SPEAKERS} speakers with reference breaks, and it has {speakers}"
        raise SpeechsegError(recipe.corpus, cause, "Give more documents, or raise limit.")
    count = min(recipe.folds, speakers)
    # Two folds must leave two speakers outside each, to train and to validate.
    count = max(count, _MIN_SPEAKERS) if speakers < 2 * _MIN_SPEAKERS else count
    if count != recipe.folds:
        _log.warning("there are %d speakers, so there are %d folds", speakers, count)
    contents = [[pd.util.hash_pandas_object(example.table).tolist(), vars(example.annotation)] for example in examples]
    own_model = recipe.linguistics.language_model and file_digest(Path(recipe.linguistics.language_model).expanduser())
    key = digest(contents, recipe.linguistics.model_dump(exclude={"stanza_models"}), own_model, recipe.seed)
    cache = Cache(recipe.cache_folder, refresh)
    return [
        Fold(f"fold {number}", examples, roles, rows, recipe.linguistics, recipe.seed, cache, key)
        for number, roles in enumerate(speaker_folds(groups, count, recipe.seed), 1)
    ]


def _cross_validate(recipe: Recipe, folds: Sequence[Fold]) -> dict[Row, list[Counts]]:
    counts: dict[Row, list[Counts]] = {row: [] for row in folds[0].rows}
    with progress("cross-validate") as advance:
        for done, outcome in enumerate(run_each(run_fold, folds, recipe.jobs, recipe.scheduler), 1):
            if isinstance(outcome, SpeechsegError):
                raise outcome
            for own, tested in zip(counts.values(), outcome, strict=True):
                own += tested
            advance(done / len(folds), "")
            _log.info("fold %d of %d is done", done, len(folds))
    return counts


def _scored(row: Row, counts: Sequence[Counts] | None) -> dict[str, object]:
    figures = report(counts) if counts else {}
    low, high = figures.get("k_kappa_95", (None, None))
    return {
        "model": row.model,
        "features": row.features,
        **{name: figures.get(name) for name in ("pk", "windowdiff", *METRICS, "documents")},
        "k_kappa_low": low,
        "k_kappa_high": high,
        "paper_k_kappa": PUBLISHED.get((row.model, row.features)),
        "note": row.note,
    }


def _about(examples: Sequence[Example], folds: int, annotator: Annotator) -> str:
    sentences, speakers = sum(len(example.table) for example in examples), len({example.group for example in examples})
    models = ", ".join(f"{file.parent.name}/{file.stem}" for file in annotator.files)
    tools = f"Stanza's model folder holds {models}." if models else "There are no Stanza models; lemmas are stems."
    return f"{len(examples)} documents by {speakers} speakers, {sentences:,} sentences, {folds} folds. {tools}"
