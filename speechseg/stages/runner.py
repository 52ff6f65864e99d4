"""Running a recipe."""

from __future__ import annotations

from speechseg.errors import SpeechsegError, import_extra
from speechseg.stages.pipelines import family_of, load_pipeline
from speechseg.stages.recipe import Recipe
from speechseg.terminal import say

_RUNNERS = {
    "paragraph": ("speechseg.stages.paragraphing", ""),
    "train": ("speechseg.stages.training", "train"),
    "adapt": ("speechseg.stages.adapting", ""),
    "lai2016": ("speechseg.papers.lai", "train,linguistics"),
    "weswin": ("speechseg.papers.weswin", "train"),
}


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
    module, extra = _RUNNERS[family := family_of(pipeline)]
    succeeded = import_extra(module, extra, f"the {family} recipe").run(recipe, stages, refresh)
    if stages != pipeline:
        say(f"Stopped after {last}.")
    return bool(succeeded)
