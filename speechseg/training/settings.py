"""What a recipe can say about training. Importing this needs no torch."""

from __future__ import annotations

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, field_validator, model_validator

from speechseg.audio.contours import TrackerName
from speechseg.models.manifest import Probability
from speechseg.settings import Settings
from speechseg.training.fusion_inputs import GROUPS


class Budget(Settings):
    minutes: float = Field(gt=0)
    steps: int | None = Field(default=None, ge=1)
    """A set number of steps makes a run repeatable; the clock then only cuts it short."""


class BackboneSettings(Budget):
    embedding_group: int | None = Field(default=None, ge=1)
    """How many dimensions of the embedding table share one byte."""
    frozen_layers: int = Field(default=0, ge=0)
    adapted_layers: int = Field(default=7, ge=1)
    """Of a backbone: the top layers, which the adapter changes."""


class EncoderSettings(BackboneSettings):
    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A backbone to adapt, or a Hugging Face encoder to fine-tune. The tagger starts from it too."""
    start_from: str | None = None
    """A model made from that encoder, whose weights to go on from."""
    window_tokens: int = Field(default=256, ge=16)
    sentence_tokens: int = Field(default=32, ge=4)
    overlap: float = Field(default=0.3, ge=0, lt=1)
    """In use, the share of each window that the next reads again."""
    learning_rate: float = Field(default=1.2e-4, gt=0)
    batch: int = Field(default=8, ge=1)
    minutes: float = Field(default=100, gt=0)
    more_minutes: list[PositiveFloat] = []
    """Further rounds. Each goes on from the one before, so a finished run can be lengthened."""
    bare_share: float = Field(default=0.08, ge=0, le=1)
    switched_share: float = Field(default=0, ge=0, le=1)
    """The share of windows in which tokens are swapped for their translations. It needs a multilingual encoder."""
    tag_windows: int = Field(default=0, ge=0)
    """Windows of punctuation in each batch. With any, the encoder is the model's tagger too."""

    @model_validator(mode="after")
    def _two_sentences_fit(self) -> EncoderSettings:
        if self.window_tokens < 2 * self.sentence_tokens + 4:
            raise ValueError("window_tokens must hold two sentences: at least 2 * sentence_tokens + 4")
        return self


class TeacherSettings(Budget):
    model: str | None = None
    """A trained model, which teaches the corpora in its languages. Without one, a teacher is trained first."""
    name: str = "FacebookAI/roberta-base"
    window_tokens: int = 512
    sentence_tokens: int = 32
    frozen_layers: int = 6
    learning_rate: float = 5e-5
    batch: int = 2
    minutes: float = Field(default=110, gt=0)

    @model_validator(mode="after")
    def _suits_an_encoder(self) -> TeacherSettings:
        self.as_encoder()
        return self

    def as_encoder(self) -> EncoderSettings:
        return EncoderSettings(**self.model_dump(exclude={"model"}), bare_share=0)


class DistillationSettings(Budget):
    """A last round of the encoder's training, towards the probabilities of a larger model."""

    teacher: TeacherSettings = TeacherSettings()
    teacher_weight: float = Field(default=0.8, gt=0, le=1)
    """The rest of a target is the reference."""
    minutes: float = Field(default=60, gt=0)


class TaggerSettings(BackboneSettings):
    start_from: str | None = None
    """A model whose tagger to go on from."""
    model: Literal["english", "open"] | None = None
    """A bundled model whose tagger to use, in place of training one."""
    window_tokens: int = Field(default=128, ge=8)
    embedding_group: int | None = Field(default=2, ge=1)
    learning_rate: float = Field(default=2.5e-4, gt=0)
    batch: int = Field(default=16, ge=1)
    minutes: float = Field(default=60, gt=0)


class FusionSettings(Settings):
    epochs: int = Field(default=6, ge=1)
    members: int = Field(default=4, ge=1)
    """Networks trained apart, whose logits are averaged."""
    learning_rate: float = Field(default=2e-3, gt=0)
    audio_penalty: float = Field(default=10, ge=0)
    leave_out: list[str] = []
    """Groups of inputs."""
    thresholds: list[Probability] = Field(default=[0.22, 0.25, 0.27, 0.29, 0.31, 0.34, 0.38], min_length=1)
    dampings: list[NonNegativeFloat] = Field(default=[0.3], min_length=1)
    """With the thresholds, the decodings that dev chooses from."""
    doubt_cost: NonNegativeFloat = 0
    """The decoding's. Dev has its punctuation, so it cannot choose this."""

    @field_validator("leave_out")
    @classmethod
    def _known_groups(cls, given: list[str]) -> list[str]:
        if not set(given) <= set(GROUPS):
            raise ValueError(f"the groups are {', '.join(GROUPS)}")
        return given


class TextCorpus(Settings):
    name: str
    share: float = Field(default=1, ge=0)
    """Its weight among the encoder's windows."""
    set_aside: float = Field(default=0.15, ge=0, lt=1)
    """The share of its speakers that the encoder never sees, and that train the fusion."""
    by_speaker: bool = True
    """False sets documents aside one by one, for a corpus of few speakers."""
    use_dev: bool = True
    """Whether its dev split helps to choose the thresholds."""
    tagger_share: float | None = Field(default=None, ge=0)
    """Its weight among the tagger's windows, where that is not `share`."""
    limit: int | None = Field(default=None, ge=1)
    """The most documents to read, where the budget covers only a part."""
    leave_out: str | None = None
    """A file that lists the ids of documents never to train on."""

    @property
    def tagging_share(self) -> float:
        return self.share if self.tagger_share is None else self.tagger_share


class TrainSettings(Settings):
    name: str = "custom"
    languages: list[str] | None = Field(default=None, min_length=1)
    """None for a model of any language."""
    licence: str = "that of the corpora it was trained on"
    commercial_use: bool = True
    """With False, each run with the model says that its licence forbids it."""
    device: str = Field(default="auto", pattern=r"^(auto|cpu|cuda(:\d+)?)$")
    text: list[TextCorpus] = []
    audio: list[str] = []
    pitch_tracker: TrackerName = "praat"
    extra_dev: list[str] = []
    """Corpora that help to choose the decoding, and train nothing."""
    dev_limit: int | None = Field(default=None, ge=1)
    """The most documents of each dev split that choose the decoding."""
    encoder: EncoderSettings = EncoderSettings()
    distillation: DistillationSettings | None = None
    tagger: TaggerSettings = TaggerSettings()
    fusion: FusionSettings = FusionSettings()


class AdaptSettings(Settings):
    set_aside: float = Field(default=0.25, gt=0, lt=1)
    penalty: float = Field(default=100, gt=0)
