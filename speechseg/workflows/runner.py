"""Running a recipe."""

from __future__ import annotations

from speechseg.cli.terminal import say
from speechseg.errors import SpeechsegError, import_extra
from speechseg.workflows.pipelines import family_of, load_pipeline
from speechseg.workflows.recipe import Recipe

_RUNNERS = {
    "paragraph": ("speechseg.workflows.paragraph", ""),
    "train": ("speechseg.workflows.train", "train"),
    "adapt": ("speechseg.workflows.adapt", ""),
    "lai2016": ("speechseg.workflows.lai.experiment", "train,linguistics"),
    "weswin": ("speechseg.workflows.weswin.experiment", "train"),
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
