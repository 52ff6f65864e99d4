"""What a model folder says about itself."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from speechseg.errors import SpeechsegError
from speechseg.models.runtime import damaged_model
from speechseg.models.weighting import EdgeLoss
from speechseg.models.windows import SpecialTokens

MANIFEST = "manifest.json"
FORMAT = "speechseg-model"
VERSION = 1


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class EncoderManifest(_Part):
    base: str
    window_tokens: int
    sentence_tokens: int
    special: SpecialTokens
    edge_loss: EdgeLoss = EdgeLoss((), ())


class SentenceManifest(_Part):
    threshold: float
    threshold_with_pauses: float
    pause_weights: list[float]
    """Of the text's logit, of the pause's hinges, and the bias."""


class Adapter(_Part):
    """What adapting adds to the fusion's scores."""

    weights: list[float]
    """Of the fusion's logit, of its inputs, and the bias."""
    first_words: dict[str, float]
    length_scores: list[float]


class FusionManifest(_Part):
    threshold: float
    style: Adapter | None = None


class Manifest(_Part):
    format: str = FORMAT
    version: int = VERSION
    encoder: EncoderManifest
    sentences: SentenceManifest
    fusion: FusionManifest | None = None
    """None only while the model is being trained."""
    training: dict[str, Any] = {}
    """The settings and figures of the run that made it, for people to read."""


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise SpeechsegError(
            folder, f"it is not a model folder: it has no {MANIFEST}", "Give the folder that recipes/train.yaml wrote."
        )
    try:
        data = json.loads(path.read_bytes())
        if data["format"] == FORMAT and data["version"] > VERSION:
            raise SpeechsegError(
                path, f"it has format version {data['version']}, from a later speechseg", "Upgrade speechseg."
            )
        return Manifest.model_validate(data)
    except (OSError, ValueError, KeyError, TypeError, ValidationError) as error:
        raise damaged_model(path) from error
