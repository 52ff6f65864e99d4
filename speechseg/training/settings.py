"""What a recipe can say about training. Importing this needs no torch."""

from __future__ import annotations

from pydantic import Field, PositiveFloat, model_validator

from speechseg.settings import Settings


class Budget(Settings):
    minutes: float = Field(gt=0)
    steps: int | None = Field(default=None, ge=1)
    """A set number of steps makes a run repeatable; the clock then only cuts it short."""


class EncoderSettings(Budget):
    name: str = "sentence-transformers/all-MiniLM-L6-v2"
    window_tokens: int = Field(default=256, ge=16)
    sentence_tokens: int = Field(default=32, ge=4)
    learning_rate: float = Field(default=1.2e-4, gt=0)
    batch: int = Field(default=8, ge=1)
    minutes: float = Field(default=100, gt=0)
    more_minutes: list[PositiveFloat] = []
    """Further rounds. Each goes on from the one before, so a finished run can be lengthened."""
    bare_share: float = Field(default=0.08, ge=0, le=1)

    @model_validator(mode="after")
    def _two_sentences_fit(self) -> EncoderSettings:
        if self.window_tokens < 2 * self.sentence_tokens + 4:
            raise ValueError("window_tokens must hold two sentences: at least 2 * sentence_tokens + 4")
        return self


class SentenceSettings(Budget):
    learning_rate: float = Field(default=3e-3, gt=0)
    batch: int = Field(default=32, ge=1)
    minutes: float = Field(default=12, gt=0)


class FusionSettings(Settings):
    epochs: int = Field(default=6, ge=1)
    members: int = Field(default=4, ge=1)
    """Networks trained apart, whose logits are averaged."""
    learning_rate: float = Field(default=2e-3, gt=0)
    audio_penalty: float = Field(default=10, ge=0)


class TextCorpus(Settings):
    name: str
    share: float = Field(default=1, gt=0)
    """Its weight among the encoder's windows."""
    set_aside: float = Field(default=0.15, ge=0, lt=1)
    """The share of its speakers that the encoder never sees, and that train the fusion."""
    by_speaker: bool = True
    """False sets documents aside one by one, for a corpus of few speakers."""


class TrainSettings(Settings):
    device: str = Field(default="auto", pattern=r"^(auto|cpu|cuda(:\d+)?)$")
    text: list[TextCorpus] = []
    audio: list[str] = []
    encoder: EncoderSettings = EncoderSettings()
    sentences: SentenceSettings = SentenceSettings()
    fusion: FusionSettings = FusionSettings()


class AdaptSettings(Settings):
    set_aside: float = Field(default=0.25, gt=0, lt=1)
    penalty: float = Field(default=100, gt=0)
