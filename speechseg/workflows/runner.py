"""Running a recipe."""

from __future__ import annotations

import logging
from collections.abc import Sequence

from speechseg.errors import SpeechsegError, import_extra
from speechseg.workflows.pipelines import current_name, family_of, load_pipeline
from speechseg.workflows.recipe import Recipe
from speechseg.workflows.workspace import Outcome

_log = logging.getLogger(__name__)
_RUNNERS = {
    "paragraph": ("speechseg.workflows.paragraph", ""),
    "train": ("speechseg.workflows.train", "train"),
    "adapt": ("speechseg.workflows.adapt", ""),
    "lai2016": ("speechseg.workflows.lai.experiment", "train,linguistics"),
    "weswin": ("speechseg.workflows.weswin.experiment", "train"),
    "chapters": ("speechseg.workflows.chapters", "train"),
    "retrieval": ("speechseg.workflows.retrieval.experiment", "retrieval"),
}
# A key has an effect only in a pipeline with one of these stages.
_READ_BY = {
    **dict.fromkeys(("formats", "timestamps", "max_tokens", "min_tokens", "punctuate"), ("write",)),
    **dict.fromkeys(("title", "link", "cues"), ("write",)),
    **dict.fromkeys(("chapters", "chapter_words", "chapter_model"), ("chapters",)),
    "llm": ("chapters", "chunk", "figures"),
    "speakers": ("speakers",),
    "train_chapters": ("scorer",),
    **dict.fromkeys(("split", "keep_marks"), ("language", "sentences", "chunk")),
    **dict.fromkeys(("folds", "lai"), ("crossvalidate",)),
    "asr_model": ("transcribe",),
    "use_audio": ("transcribe", "align", "contours", "measure"),
    "model": ("punctuate", "sentences", "encode", "backbones", "chunk"),
    "windows": ("encode", "measure", "chunk"),
    "keep_breaks": ("segment",),
    "breaks": ("segment", "adapt", "chunk"),
    "seed": ("adapt", "encoder", "crossvalidate", "backbones", "scorer"),
    "train": ("encoder", "backbones"),
    "adapt": ("adapt",),
    "linguistics": ("annotate",),
    "weswin": ("backbones",),
    "retrieval": ("chunk",),
}


def run_recipe(recipe: Recipe, first: str | None = None, last: str | None = None) -> Outcome:
    """Stages from `first` on run again, cached or not."""
    pipeline = load_pipeline(recipe.pipeline)
    family = family_of(pipeline)
    first, last = (stage and current_name(stage, family) for stage in (first, last))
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
    module, extra = _RUNNERS[family]
    outcome: Outcome = import_extra(module, extra, f"the {family} recipe").run(recipe, stages, refresh)
    if stages != pipeline:
        _log.info("Stopped after %s.", last)
    return outcome


def _ignored_keys(recipe: Recipe, pipeline: Sequence[str]) -> list[str]:
    defaults = Recipe()
    changed = [key for key in _READ_BY if getattr(recipe, key) != getattr(defaults, key)]
    return [key for key in changed if set(_READ_BY[key]).isdisjoint(pipeline)]
