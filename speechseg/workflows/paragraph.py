"""The stages of the recipes that paragraph a corpus, such as `recipes/ted.yaml`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from speechseg.batch.config import JobConfig
from speechseg.batch.outputs import Output, check_not_an_input
from speechseg.batch.runner import Batch
from speechseg.cli.terminal import emit, say
from speechseg.evaluation.metrics import Counts, report
from speechseg.evaluation.tables import score_table
from speechseg.featurizers.export import write_tables
from speechseg.io.atomic import write_atomically
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import open_corpus

SAMPLE = Path(__file__).parent.parent / "sample"
_CACHED = ("read", "contours", "features", "encode")


def run(recipe: Recipe, stages: tuple[str, ...], refresh: frozenset[str]) -> bool:
    if recipe.corpus is None:
        say("No corpus was given, so this runs on the bundled sample, a talk in a synthetic voice. Try corpus=DIR.")
    out = recipe.out_folder
    sources, inputs = open_corpus(recipe, default=SAMPLE)
    table_path, scores_path = out / "features.parquet", out / "scores.json"
    check_not_an_input(scores_path, inputs)

    output = Output(out, tuple(recipe.formats), inputs)
    returns = frozenset(["table"] if "table" in stages else [])
    plan = JobConfig(
        (*stages, "segment") if returns else stages, recipe.options, output, recipe.cache_folder, refresh, returns
    )
    batch = Batch(recipe.jobs, recipe.scheduler)
    counts: list[Counts] = []

    def tables() -> Iterator[pd.DataFrame]:
        for result in batch.run(sources, plan, f"{stages[0]} to {stages[-1]}"):
            if result.counts:
                counts.append(result.counts)
            if result.table is not None:
                yield result.table

    # Drawing the tables runs the batch, also for a pipeline that gives none.
    write_tables(table_path, tables())

    for stage in (stage for stage in stages if stage in _CACHED and batch.tally["done"]):
        say(
            f"{stage}: "
            + (f"ran for {batch.computed[stage]} of {len(sources)}" if batch.computed[stage] else "up to date")
        )
    if any(document.reference_breaks for document in counts) and not recipe.keep_breaks:
        scores = report(counts)
        write_atomically(scores_path, json.dumps(scores, indent=1) + "\n")
        emit(score_table(scores))
        if recipe.corpus is None:
            say("These scores are of one synthetic talk, and say nothing about real ones.")
    elif "evaluate" in stages:
        # An earlier corpus's scores must not pass for this one's.
        scores_path.unlink(missing_ok=True)
        cause = (
            "keep_breaks copies the reference" if recipe.keep_breaks else "no finished recording has reference breaks"
        )
        say(f"There are no scores, as {cause}.")
    say(f"{batch.summary}. The results are in {recipe.out}")
    return not batch.failed
