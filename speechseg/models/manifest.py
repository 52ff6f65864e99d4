"""What a model folder says about itself."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from speechseg.audio.contours import TrackerName
from speechseg.errors import SpeechsegError, check_version
from speechseg.models import version1
from speechseg.models.inputs import is_known
from speechseg.models.runtime import damaged_model
from speechseg.models.semicrf import FEW_SENTENCES, LENGTH_SCORES
from speechseg.models.weighting import EdgeLoss
from speechseg.models.windows import SpecialTokens

MANIFEST = "manifest.json"
ENCODER_GRAPH, TOKENIZER = "encoder.onnx", "tokenizer.json"
FUSION_GRAPH, SENTENCES_GRAPH, TAGGER_GRAPH = "fusion.onnx", "sentences.onnx", "tagger.onnx"
VERSION = 2
PAUSE_WEIGHTS = 7


def _known_input(name: str) -> str:
    if not is_known(name):
        raise ValueError(f"there is no input '{name}'")
    return name


InputName = Annotated[str, AfterValidator(_known_input)]
Probability = Annotated[float, Field(gt=0, lt=1)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class EncoderManifest(_Part):
    base: str
    window_tokens: int
    sentence_tokens: int = Field(ge=1)
    special: SpecialTokens
    edge_loss: EdgeLoss = EdgeLoss((), ())
    overlap: float | None = Field(default=None, ge=0, lt=1)
    """The share of each window that the next reads again. Version 1 models have a fixed stride instead."""

    @model_validator(mode="after")
    def _two_sentences_fit(self) -> EncoderManifest:
        if self.window_tokens < 2 * self.sentence_tokens + 4:
            raise ValueError("a window must hold two sentences")
        return self


class SentenceManifest(_Part):
    """When a sentence ends, in words without punctuation."""

    threshold: float = Field(ge=0, le=1)
    threshold_with_pauses: float = Field(ge=0, le=1)
    pause_weights: list[float] = Field(min_length=PAUSE_WEIGHTS, max_length=PAUSE_WEIGHTS)
    """Of the text's logit, of the pause's hinges, and the bias."""


class TaggerManifest(_Part):
    graph: Literal["tagger.onnx", "encoder.onnx"]
    window_tokens: int = Field(ge=8)
    languages: list[str]
    """Those whose commas and capitals it has learnt."""
    comma_threshold: float = Field(default=0.5, ge=0, le=1)
    capital_threshold: float = Field(default=0.5, ge=0, le=1)
    spellings: list[str] = []
    """Words in mixed case, such as "iPhone"."""


class Inputs(_Part):
    """The names of each graph input's columns."""

    text: list[InputName]
    timing: list[InputName]
    prosody: list[InputName]

    @property
    def names(self) -> list[str]:
        return [*self.text, *self.timing, *self.prosody]


class Decoding(_Part):
    threshold: Probability
    usual_probability: Probability = 0.19
    damping: float = Field(default=0.3, ge=0)
    """How far the threshold follows a recording's mean probability, away from the usual one."""
    quiet_gap: float = Field(default=0.15, ge=0, lt=1)
    """The probability of each other gap in a run of three that is just worth a break."""
    own_gap_weight: float = Field(default=0.75, ge=0)
    short_paragraph_costs: list[float] = Field(default=[0.2, 0.1], min_length=FEW_SENTENCES, max_length=FEW_SENTENCES)
    note_sentences: int = Field(default=3, ge=0)
    """A turn of so few sentences is never split."""
    rewards_forced_runs: bool = False
    """Version 1 models credit a break for runs that a change of speaker marks anyway."""


class Adapter(_Part):
    """What adapting adds to the fusion's scores."""

    weights: dict[str, float]
    """By input name, and for the fusion's `logit` and the `bias`."""
    first_words: dict[str, float]
    length_scores: list[float] = Field(min_length=LENGTH_SCORES, max_length=LENGTH_SCORES)


class FusionManifest(_Part):
    inputs: Inputs
    decoding: Decoding
    adapter: Adapter | None = None

    @model_validator(mode="after")
    def _adapter_fits(self) -> FusionManifest:
        if self.adapter and set(self.adapter.weights) != {"logit", *self.inputs.names, "bias"}:
            raise ValueError("the adapter's weights are for other inputs")
        return self


class Manifest(_Part):
    format: Literal["speechseg-model"] = "speechseg-model"
    version: Literal[2] = 2
    name: str
    languages: list[str] | None = Field(min_length=1)
    """None for a model of any language."""
    licence: str
    commercial_use: bool
    """Whether the licence allows it."""
    encoder: EncoderManifest
    sentences: SentenceManifest
    tagger: TaggerManifest | None = None
    """Without one, as in version 1, a BLSTM finds the ends of sentences."""
    pitch_tracker: TrackerName = "praat"
    """The one whose values the fusion learnt from."""
    fusion: FusionManifest | None = None
    """None only while the model is being trained."""
    training: dict[str, Any] = {}
    """The settings and figures of the run that made it, for people to read."""

    @model_validator(mode="before")
    @classmethod
    def _with_commercial_use(cls, given: Any) -> Any:
        """A manifest that does not say allows it only under the open model's licence."""
        return {"commercial_use": given.get("licence") == "CC BY-SA 4.0", **given}

    @property
    def files(self) -> list[str]:
        graphs = [self.tagger.graph if self.tagger else SENTENCES_GRAPH, *([FUSION_GRAPH] if self.fusion else [])]
        return list(dict.fromkeys([ENCODER_GRAPH, TOKENIZER, *graphs]))

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if data["format"] == "speechseg-model":
            check_version(path, data["version"], VERSION)
        return Manifest.model_validate(version1.migrate(data, folder.name) if data["version"] == 1 else data)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"its '{'.'.join(map(str, fault['loc']))}' is wrong ({fault['msg'].removeprefix('Value error, ')})"
        raise SpeechsegError(path, cause, "Copy the model's folder again, or upgrade speechseg.") from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged_model(path) from error
