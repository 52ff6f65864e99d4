"""Running a recipe."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd
import yaml

from speechseg.errors import SpeechsegError, import_extra
from speechseg.evaluation.metrics import Counts, report
from speechseg.evaluation.reports import score_table
from speechseg.io.atomic import sweep_scratch_files, write_atomically
from speechseg.io.discovery import OUTPUT_MARKER, find_recordings, of_split
from speechseg.measures.dump import write_tables
from speechseg.stages.batch import Batch
from speechseg.stages.chain import Plan
from speechseg.stages.outputs import STATE_FOLDER, Output, check_not_an_input, check_output_folder, inputs_within
from speechseg.stages.recipe import Recipe, load_pipeline
from speechseg.stages.sources import gather
from speechseg.terminal import emit, say

SAMPLE = Path(__file__).parent.parent / "sample"
_CACHED = ("read", "contours", "features", "encode")


def run_recipe(recipe: Recipe, first: str | None = None, last: str | None = None) -> bool:
    """Whether every recording went through. Stages from `first` on run again, cached or not."""
    pipeline = load_pipeline(recipe.pipeline)
    for stage in (first, last):
        if stage and stage not in pipeline:
            raise SpeechsegError(
                f"stage '{stage}'", "this recipe has no such stage", f"Choose from {', '.join(pipeline)}."
            )
    stages = pipeline[: pipeline.index(last) + 1] if last else pipeline
    if first and first not in stages:
        raise SpeechsegError(f"--from {first}", f"it comes after --to {last}", f"The order is {', '.join(pipeline)}.")
    refresh = frozenset(stages[stages.index(first) :] if first else ())
    if "encoder" in pipeline:
        import_extra("speechseg.stages.training", "train", "training").run_training(recipe, stages, refresh)
        return True
    return _run_documents(recipe, stages, refresh)


def save_resolved(recipe: Recipe, leave_out: Sequence[str] = ()) -> None:
    text = yaml.safe_dump(recipe.model_dump(mode="json", exclude=set(leave_out)), sort_keys=False, allow_unicode=True)
    write_atomically(recipe.out_folder / OUTPUT_MARKER, text)


def _run_documents(recipe: Recipe, stages: tuple[str, ...], refresh: frozenset[str]) -> bool:
    out = recipe.out_folder
    corpus = Path(recipe.corpus).expanduser().absolute() if recipe.corpus else SAMPLE
    if out.resolve() == corpus.resolve():
        raise SpeechsegError(out, "it is the corpus, whose files are never overwritten", "Give another folder as out=.")
    check_output_folder(out, [corpus])
    found = find_recordings([corpus], skip=out)
    recordings = of_split(found, recipe.split)
    if not recordings:
        raise SpeechsegError(corpus, f"it has no split named '{recipe.split}'", "Give split=train, dev, test or all.")
    if recipe.corpus is None:
        say("No corpus was given, so this runs on the bundled sample, a talk in a synthetic voice. Try corpus=DIR.")
    elif len(recordings) < len(found):
        say(f"Using the {recipe.split} split; split=train, dev, test or all chooses another.")
    inputs = inputs_within(out, (file for recording in found for file in recording.files))
    table_path, scores_path = out / "features.parquet", out / "scores.json"
    check_not_an_input(scores_path, inputs)
    sources = gather(recordings, recipe.keep_marks, recipe.limit)
    save_resolved(recipe, leave_out=["train"])
    (out / STATE_FOLDER).mkdir(exist_ok=True)
    sweep_scratch_files(out)

    output = Output(out, tuple(recipe.formats), recipe.timestamps, inputs)
    returns = frozenset(["table"] if "table" in stages else [])
    plan = Plan(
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
    if any(document.reference_breaks for document in counts):
        scores = report(counts)
        write_atomically(scores_path, json.dumps(scores, indent=1) + "\n")
        emit(score_table(scores))
        if recipe.corpus is None:
            say("These scores are of one synthetic talk, and say nothing about real ones.")
    elif "evaluate" in stages:
        # An earlier corpus's scores must not pass for this one's.
        scores_path.unlink(missing_ok=True)
        say("There are no scores, as no finished recording has reference breaks.")
    say(f"{batch.summary}. The results are in {recipe.out}")
    return not batch.failed
