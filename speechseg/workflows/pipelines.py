"""Pipeline files: which stages run, in order. A file whose stages' needs are not met is refused."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from speechseg.errors import SpeechsegError, suggestion
from speechseg.pipeline.stages import SEGMENTING, STAGES
from speechseg.settings import Settings, checked
from speechseg.workflows.yaml_files import find_yaml, read_yaml

_log = logging.getLogger(__name__)
VERSION = 2
_SEGMENTED = ("sentences", "table", "posteriors", "paragraph_starts")
# The steps that follow a recording's stages, with what each requires.
_STEPS: dict[str, dict[str, tuple[str, ...]]] = {
    "paragraph": {"write": _SEGMENTED, "table": _SEGMENTED, "evaluate": _SEGMENTED},
    "adapt": {"adapt": ("sentences", "table", "encoded")},
    "lai2016": {"crossvalidate": ("table", "annotation"), "tables": ("crossvalidate",)},
}
# Here each stage requires the one before it.
_SEQUENCES = {
    "train": ("read", "encoder", "tagger", "measure", "fusion"),
    "weswin": ("read", "backbones", "search", "figures"),
    "chapters": ("read", "scorer", "ranker"),
    "retrieval": ("read", "chunk", "retrieve", "answer"),
}
_VERSION1_STAGES = ("contours", "features", "annotate", "encode", "segment")
# In version 1 these ran as a part of the stage that is named.
_VERSION1_PARTS = {
    "read": ("transcribe", "language", "align"),
    **dict.fromkeys(("features", "annotate", "encode"), ("punctuate", "speakers", "sentences")),
    "write": ("chapters", "explain"),
}


class _PipelineFile(Settings):
    version: int | None = Field(default=None, ge=1)
    stages: list[str] = Field(min_length=1)


def load_pipeline(name: str) -> tuple[str, ...]:
    path = find_yaml("pipelines", name)
    file = checked(_PipelineFile, read_yaml(path, VERSION), path)
    listed = [stage for entry in file.stages for stage in _expanded(entry)]
    family = family_of(listed)
    stages = [current_name(stage, family) for stage in listed]
    _check_order(stages, family, path)
    is_version1 = file.version in (None, 1) and set(STAGES).intersection(stages) <= set(_VERSION1_STAGES)
    if is_version1 and family in _STEPS and stages[0] == "read":
        stages = _migrated(stages, family, path)
    if unmet := _first_unmet(stages, family):
        stage, lacking = unmet
        raise SpeechsegError(
            path, f"its stage '{stage}' needs '{lacking}' before it", f"Add '{lacking}' to the stages."
        )
    return tuple(stages)


def family_of(stages: Sequence[str]) -> str:
    """Which kind of recipe these stages make."""
    own = {**_SEQUENCES, **_STEPS}
    return next((family for family in own if set(own[family]).intersection(stages) - {"read"}), "paragraph")


def current_name(stage: str, family: str) -> str:
    return "tagger" if (stage, family) == ("sentences", "train") else stage


def recording_stages(stages: Sequence[str]) -> list[str]:
    return [stage for stage in stages if stage in STAGES]


def _expanded(entry: str) -> Sequence[str]:
    """`transcribe..segment` is the commands' stages from the one to the other."""
    first, _, last = entry.partition("..")
    if first in SEGMENTING and last in SEGMENTING[SEGMENTING.index(first) :]:
        return SEGMENTING[SEGMENTING.index(first) : SEGMENTING.index(last) + 1]
    return [entry]


def _known(family: str) -> tuple[str, ...]:
    return _SEQUENCES.get(family) or ("read", *STAGES, *_STEPS[family])


def _check_order(stages: Sequence[str], family: str, path: Path) -> None:
    known = _known(family)
    order = f"Choose from, in this order: {', '.join(known)}."
    if unknown := [stage for stage in stages if stage not in known]:
        raise SpeechsegError(path, f"its stage '{unknown[0]}' is unknown", suggestion(unknown[0], known, order))
    if list(stages) != [stage for stage in known if stage in stages]:
        raise SpeechsegError(path, "its stages are out of order", order)


def _first_unmet(stages: Sequence[str], family: str) -> tuple[str, str] | None:
    """A stage, and one that it needs and lacks."""
    known = _known(family)
    for stage in stages:
        if family in _SEQUENCES:
            needed = list(known[: known.index(stage)])
        else:
            layers = STAGES[stage].requires if stage in STAGES else _STEPS[family].get(stage, ())
            needed = [*(_provider(layer) for layer in reversed(layers)), "read"]
        if lacking := [other for other in needed if other not in stages]:
            return stage, lacking[0]
    return None


def _provider(layer: str) -> str:
    if layer == "words":
        return "read"
    return next((name for name, stage in STAGES.items() if layer in stage.provides), layer)


def _migrated(listed: Sequence[str], family: str, path: Path) -> list[str]:
    """A version 1 file could leave out stages that later ones need, and they ran all the same."""

    def with_parts(stages: Sequence[str]) -> list[str]:
        wanted = {*stages, *(part for stage in stages for part in _VERSION1_PARTS.get(stage, ()))}
        return [stage for stage in _known(family) if stage in wanted]

    added: list[str] = []
    while unmet := _first_unmet(with_parts([*listed, *added]), family):
        added.append(unmet[1])
    if "features" in added and "contours" not in listed:
        added.append("contours")
    if added:
        named = ", ".join(stage for stage in _VERSION1_STAGES if stage in added)
        _log.warning("%s: its stages also need %s, which will run too; add them to the file", path, named)
    return with_parts([*listed, *added])
