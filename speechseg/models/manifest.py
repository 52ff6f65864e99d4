"""What a model folder says about itself."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from speechseg.audio.contours import TrackerName
from speechseg.errors import SpeechsegError, check_version
from speechseg.models import version1, version2
from speechseg.models.inputs import is_known
from speechseg.models.runtime import damaged_model
from speechseg.models.semicrf import FEW_SENTENCES, LENGTH_SCORES
from speechseg.models.tokens import TOKENIZER
from speechseg.models.weighting import EdgeLoss
from speechseg.models.windows import SpecialTokens

MANIFEST = "manifest.json"
ENCODER_GRAPH, TAGGER_GRAPH, FUSION_GRAPH = "encoder.onnx", "tagger.onnx", "fusion.onnx"
BUNDLED = {name: Path(__file__).parent / "bundled" / name for name in ("english", "english-nc", "multilingual", "open")}
VERSION = 3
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
    leading_space: bool = True
    """Whether a sentence is tokenised with a space before it."""
    overlap: float = Field(default=0, ge=0, lt=1)
    """The share of each window that the next reads again."""
    stride: int | None = Field(default=None, ge=1)
    """A fixed step in sentences, in place of `overlap`."""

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
    model: Literal["english", "open"] | None = None
    """The bundled model whose tagger this is. The other values are then always that model's."""
    graph: Literal["tagger.onnx", "encoder.onnx"]
    window_tokens: int = Field(ge=8)
    languages: list[str]
    """Those whose commas and capitals it has learnt."""
    comma_threshold: float = Field(default=0.5, ge=0, le=1)
    question_threshold: float = Field(default=0.5, ge=0, le=1)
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
    doubt_cost: float = Field(default=0, ge=0)
    """What a break costs for the doubt that a sentence ends there, in text that had no punctuation."""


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
    version: Literal[3] = 3
    name: str
    languages: list[str] | None = Field(min_length=1)
    """None for a model of any language."""
    licence: str
    commercial_use: bool
    """Whether the licence allows it."""
    backbone: str | None = Field(default=None, pattern=r"^\w[\w.-]*$")
    """Holds the tokenizer, and the weights that the encoder's and the tagger's graphs share."""
    encoder: EncoderManifest
    sentences: SentenceManifest
    tagger: TaggerManifest
    pitch_tracker: TrackerName = "praat"
    """The one whose values the fusion learnt from."""
    fusion: FusionManifest | None = None
    """None only while the model is being trained."""
    training: dict[str, Any] = {}
    """The settings and figures of the run that made it, for people to read."""

    @property
    def files(self) -> list[str]:
        """Those in its own folder."""
        names = {
            ENCODER_GRAPH: True,
            TOKENIZER: not self.backbone,
            FUSION_GRAPH: bool(self.fusion),
            TAGGER_GRAPH: self.tagger.graph == TAGGER_GRAPH and not self.tagger.model,
        }
        return [name for name, is_own in names.items() if is_own]

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def borrowed_tagger(name: str) -> dict[str, Any]:
    """The parts of a manifest that give it a bundled model's tagger."""
    parts = read_manifest(BUNDLED[name]).model_dump(include={"tagger", "sentences"})
    return parts | {"tagger": parts["tagger"] | {"model": name}}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if data["format"] == "speechseg-model":
            check_version(path, data["version"], VERSION)
        if data["version"] == 1:
            data = version1.migrate(data, folder.name)
        if data["version"] == 2:
            data = version2.migrate(data)
        if lender := data["tagger"].get("model"):
            data |= borrowed_tagger(lender)
        return Manifest.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = f"its '{'.'.join(map(str, fault['loc']))}' is wrong ({fault['msg'].removeprefix('Value error, ')})"
        raise SpeechsegError(path, cause, "Copy the model's folder again, or upgrade speechseg.") from error
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged_model(path) from error
