"""The stages of `recipes/lai2016.yaml`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import METRICS, Counts, report
from speechseg.evaluation.splits import speaker_folds
from speechseg.io.atomic import write_atomically
from speechseg.io.digests import digest, file_digest
from speechseg.measures.sets.blocks import Talk
from speechseg.measures.sets.catalogue import parts_of
from speechseg.papers.lai_fold import Fold, run_fold
from speechseg.papers.lai_rows import PUBLISHED, Row, plan_rows
from speechseg.papers.lai_tables import tables
from speechseg.stages.batch import Batch
from speechseg.stages.cache import Cache
from speechseg.stages.executors import run_each
from speechseg.stages.plan import Plan
from speechseg.stages.progress import progress
from speechseg.stages.recipe import Recipe
from speechseg.stages.tables import as_talk, lacking_parts
from speechseg.stages.workspace import open_corpus, with_references
from speechseg.terminal import emit, say
from speechseg.text.annotation import Annotator

_FEWEST_SPEAKERS = 3
_LEAST_SHARE_MEASURED = 0.5


def run(recipe: Recipe, stages: tuple[str, ...], refresh: frozenset[str]) -> bool:
    annotator = Annotator.find(recipe.linguistics.stanza_models)
    sources = open_corpus(recipe).sources
    returns = frozenset(["table", "annotation"] if "crossvalidate" in stages else [])
    plan = Plan(stages, recipe.learning_options, None, recipe.cache_folder, refresh, returns, annotator=annotator)
    batch = Batch(recipe.jobs, recipe.scheduler, warns=False)
    results = list(batch.run(sources, plan, "measure"))
    if "crossvalidate" not in stages:
        return not batch.failed
    talks = list(map(as_talk, with_references(results, recipe)))

    lacking = lacking_parts(parts_of(recipe.lai.sets), annotator, lambda text: say(f"warning: {text}"))
    for part, column, reason in (("timing", "duration", "times"), ("contours", "f0_mean", "audio")):
        measured = sum(talk.table[column].notna().any() for talk in talks)
        if measured < _LEAST_SHARE_MEASURED * len(talks):
            lacking[part] = f"{reason} for only {measured} of {len(talks)} documents"
            say(f"warning: skipping the rows that need {reason}, as there is {lacking[part]}")
    rows = plan_rows(recipe.lai, lacking)
    folds = _folds(recipe, talks, [row for row in rows if not row.is_skipped], refresh)
    counts = _crossvalidate(recipe, folds)
    if "tables" in stages:
        table = pd.DataFrame([_scored(row, counts.get(row)) for row in rows]).astype({"documents": "Int64"})
        page = tables(table, _about(talks, len(folds), annotator))
        write_atomically(recipe.out_folder / "results.csv", table.to_csv(index=False, lineterminator="\n"))
        write_atomically(recipe.out_folder / "tables.md", page)
        emit(page)
        say(f"The results are in {recipe.out}")
    return not batch.failed


def _folds(recipe: Recipe, talks: Sequence[Talk], rows: Sequence[Row], refresh: frozenset[str]) -> list[Fold]:
    groups = [talk.group for talk in talks]
    speakers = len(set(groups))
    if speakers < _FEWEST_SPEAKERS:
        cause = f"cross-validation needs {_FEWEST_SPEAKERS} speakers with reference breaks, and it has {speakers}"
        raise SpeechsegError(recipe.corpus, cause, "Give more documents, or raise limit.")
    count = min(recipe.folds, speakers)
    # Two folds must leave two speakers outside each, to train and to validate.
    count = max(count, _FEWEST_SPEAKERS) if speakers < 2 * _FEWEST_SPEAKERS else count
    if count != recipe.folds:
        say(f"warning: there are {speakers} speakers, so there are {count} folds")
    contents = [[pd.util.hash_pandas_object(talk.table).tolist(), vars(talk.annotation)] for talk in talks]
    own_model = recipe.linguistics.language_model and file_digest(Path(recipe.linguistics.language_model).expanduser())
    key = digest(contents, recipe.linguistics.model_dump(exclude={"stanza_models"}), own_model, recipe.seed)
    cache = Cache(recipe.cache_folder, refresh)
    return [
        Fold(f"fold {number}", talks, roles, rows, recipe.linguistics, recipe.seed, cache, key)
        for number, roles in enumerate(speaker_folds(groups, count, recipe.seed), 1)
    ]


def _crossvalidate(recipe: Recipe, folds: Sequence[Fold]) -> dict[Row, list[Counts]]:
    counts: dict[Row, list[Counts]] = {row: [] for row in folds[0].rows}
    with progress("cross-validate") as advance:
        for done, outcome in enumerate(run_each(run_fold, folds, recipe.jobs, recipe.scheduler), 1):
            if isinstance(outcome, SpeechsegError):
                raise outcome
            for own, tested in zip(counts.values(), outcome, strict=True):
                own += tested
            advance(done / len(folds), "")
            say(f"fold {done} of {len(folds)} is done")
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


def _about(talks: Sequence[Talk], folds: int, annotator: Annotator) -> str:
    sentences, speakers = sum(len(talk.table) for talk in talks), len({talk.group for talk in talks})
    models = ", ".join(f"{file.parent.name}/{file.stem}" for file in annotator.files)
    tools = f"Stanza's model folder holds {models}." if models else "There are no Stanza models; lemmas are stems."
    return f"{len(talks)} documents by {speakers} speakers, {sentences:,} sentences, {folds} folds. {tools}"
