"""The kinds of pipeline: the stages that each may hold, what they need, and the module that runs them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from speechseg.pipeline.stages import SEGMENTING, STAGES

_SEGMENTED = ("sentences", "table", "posteriors", "paragraph_starts")


@dataclass(frozen=True)
class Family:
    module: str
    extra: str = ""
    steps: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Those that follow a recording's stages, each with the layers or steps that it requires."""
    sequence: tuple[str, ...] = ()
    """In their place, stages that each require those before."""

    @property
    def own_stages(self) -> tuple[str, ...]:
        return self.sequence or tuple(self.steps)

    @property
    def stages(self) -> tuple[str, ...]:
        return ("read", *(() if self.sequence else STAGES), *self.own_stages)

    def first_unmet(self, stages: Sequence[str]) -> tuple[str, str] | None:
        """A stage, and one that it needs and lacks."""
        for stage in stages:
            if self.sequence:
                needed = list(self.stages[: self.stages.index(stage)])
            else:
                layers = STAGES[stage].requires if stage in STAGES else self.steps.get(stage, ())
                needed = [*map(_provider, reversed(layers)), "read"]
            if lacking := [other for other in needed if other not in stages]:
                return stage, lacking[0]
        return None


FAMILIES = {
    "paragraph": Family("workflows.paragraph", steps=dict.fromkeys(("write", "table", "evaluate"), _SEGMENTED)),
    "adapt": Family("workflows.adapt", steps={"adapt": ("sentences", "table", "encoded")}),
    "train": Family("workflows.train", "train", sequence=("encoder", "tagger", "measure", "fusion")),
    "chapters": Family("workflows.chapters", "train", sequence=("scorer", "ranker")),
    "lai2016": Family(
        "papers.lai.experiment",
        "train,linguistics",
        steps={"crossvalidate": ("table", "annotation"), "tables": ("crossvalidate",)},
    ),
    "weswin": Family("papers.weswin.experiment", "train", sequence=("backbones", "search", "figures")),
    "retrieval": Family("papers.retrieval.experiment", "retrieval", sequence=("chunk", "retrieve", "answer")),
}


def expanded(entries: Sequence[str]) -> list[str]:
    """`transcribe..segment` is the commands' stages from the one to the other."""
    stages: list[str] = []
    for entry in entries:
        first, _, last = entry.partition("..")
        is_range = first in SEGMENTING and last in SEGMENTING[SEGMENTING.index(first) :]
        stages += SEGMENTING[SEGMENTING.index(first) : SEGMENTING.index(last) + 1] if is_range else [entry]
    return stages


def _provider(layer: str) -> str:
    if layer == "words":
        return "read"
    return next((name for name, stage in STAGES.items() if layer in stage.provides), layer)
