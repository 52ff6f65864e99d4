"""Pipeline files: which stages run, in order. A file whose stages' needs are not met is refused."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from speechseg.errors import SpeechsegError, suggestion
from speechseg.pipeline.stages import STAGES
from speechseg.settings import Settings, checked
from speechseg.workflows.families import FAMILIES, Family, expanded
from speechseg.workflows.migrations import migrated_pipeline
from speechseg.workflows.yaml_files import find_yaml, read_yaml

VERSION = 3


class _Fields(Settings):
    version: int | None = Field(default=None, ge=1)
    family: str | None = None
    stages: list[str] = Field(min_length=1)


class PipelineFile(NamedTuple):
    family: str
    stages: tuple[str, ...]


def load_pipeline(name: str) -> PipelineFile:
    path = find_yaml("pipelines", name)
    fields = checked(_Fields, read_yaml(path, VERSION), path)
    family, stages = fields.family, expanded(fields.stages)
    if family is None and fields.version != VERSION:
        family, stages = migrated_pipeline(stages, fields.version, path)
    if family is None or family not in FAMILIES:
        cause = f"its family '{family}' is unknown" if family else "it names no family"
        raise SpeechsegError(path, cause, suggestion(family or "", FAMILIES))
    _check_stages(stages, FAMILIES[family], path)
    return PipelineFile(family, tuple(stages))


def recording_stages(stages: Sequence[str]) -> list[str]:
    return [stage for stage in stages if stage in STAGES]


def _check_stages(stages: Sequence[str], family: Family, path: Path) -> None:
    known = family.stages
    order = f"Choose from, in this order: {', '.join(known)}."
    if unknown := [stage for stage in stages if stage not in known]:
        raise SpeechsegError(path, f"its stage '{unknown[0]}' is unknown", suggestion(unknown[0], known, order))
    if list(stages) != [stage for stage in known if stage in stages]:
        raise SpeechsegError(path, "its stages are out of order", order)
    if unmet := family.first_unmet(stages):
        stage, lacking = unmet
        cause = f"its stage '{stage}' needs '{lacking}' before it"
        raise SpeechsegError(path, cause, f"Add '{lacking}' to the stages.")
