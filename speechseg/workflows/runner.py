"""Running a recipe."""

from __future__ import annotations

import logging
from collections.abc import Sequence

from speechseg.errors import SpeechsegError, import_extra
from speechseg.settings import option_of
from speechseg.workflows.families import FAMILIES
from speechseg.workflows.pipelines import load_pipeline
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import Outcome

_log = logging.getLogger(__name__)


def run_recipe(recipe: Recipe, first: str | None = None, last: str | None = None) -> Outcome:
    """Stages from `first` on run again, cached or not."""
    name, pipeline = load_pipeline(recipe.pipeline)
    for stage in (first, last):
        if stage and stage not in pipeline:
            raise SpeechsegError(
                f"stage '{stage}'", "this recipe has no such stage", f"Choose from {', '.join(pipeline)}."
            )
    stages = pipeline[: pipeline.index(last) + 1] if last else pipeline
    if first and first not in stages:
        raise SpeechsegError(f"--from {first}", f"it comes after --to {last}", f"The order is {', '.join(pipeline)}.")
    if ignored := _ignored_keys(recipe, pipeline):
        _log.warning("no stage of the pipeline '%s' uses %s", recipe.pipeline, ", ".join(ignored))
    refresh = frozenset(stages[stages.index(first) :] if first else ())
    family = FAMILIES[name]
    module = import_extra(f"speechseg.{family.module}", family.extra, f"the {name} recipe")
    outcome: Outcome = module.run(recipe, stages, refresh)
    if stages != pipeline:
        _log.info("Stopped after %s.", last)
    return outcome


def _ignored_keys(recipe: Recipe, pipeline: Sequence[str]) -> list[str]:
    defaults = Recipe()
    readers = {key: option_of(field).stages for key, field in Recipe.model_fields.items()}
    changed = [key for key, stages in readers.items() if stages and getattr(recipe, key) != getattr(defaults, key)]
    return [key for key in changed if set(readers[key]).isdisjoint(pipeline)]
