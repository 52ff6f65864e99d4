"""Which stages there are, and in which order a pipeline may list them."""

from __future__ import annotations

from collections.abc import Sequence

from pydantic import Field

from speechseg.errors import SpeechsegError
from speechseg.settings import Settings, checked
from speechseg.workflows.yaml_files import VERSION, find_yaml, read_yaml

_OF_PER_RECORDING = ("read", "contours", "features", "encode", "segment", "write", "table", "evaluate")
# Each of these needs every stage before it.
_FAMILIES = {
    "train": ("read", "encoder", "sentences", "measure", "fusion"),
    "adapt": ("read", "contours", "features", "encode", "adapt"),
    "lai2016": ("read", "contours", "features", "annotate", "crossvalidate", "tables"),
    "weswin": ("read", "backbones", "search", "figures"),
}


class _Pipeline(Settings):
    version: int = Field(default=VERSION, ge=1, le=VERSION)
    stages: list[str] = Field(min_length=1)


def load_pipeline(name: str) -> tuple[str, ...]:
    path = find_yaml("pipelines", name)
    stages = tuple(checked(_Pipeline, read_yaml(path), path).stages)
    known = _FAMILIES.get(family := family_of(stages), _OF_PER_RECORDING)
    # A recording's stages fetch what they need, so any of them may be left out.
    in_order = known[: len(stages)] if family in _FAMILIES else tuple(stage for stage in known if stage in stages)
    if stages != in_order:
        raise SpeechsegError(
            path, "its stages are unknown or out of order", f"Choose from, in this order: {', '.join(known)}."
        )
    return stages


def family_of(stages: Sequence[str]) -> str:
    own = set(stages) - set(_OF_PER_RECORDING)
    return next((family for family, known in _FAMILIES.items() if own.intersection(known)), "paragraph")
