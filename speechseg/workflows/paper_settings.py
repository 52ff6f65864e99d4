"""What a recipe can say about the papers' experiments. Importing this needs no extra."""

from __future__ import annotations

from typing import Annotated, Literal, TypeAlias

from pydantic import BeforeValidator, Field, PositiveInt, field_validator

from speechseg.featurizers.sets.catalogue import set_names
from speechseg.settings import Settings

_COMMAS = BeforeValidator(lambda given: given.split(",") if isinstance(given, str) else given or [])
Classifier: TypeAlias = Literal["svm", "adaboost", "blstm"]


class LaiSettings(Settings):
    sets: Annotated[list[str], _COMMAS] = Field(
        default=[
            *("dur", "prosody", "lm", "syntax", "surface-cw-bow", "pos", "bow", "cw", "surface", "lex.coh"),
            *("lex.base", "lex.all", "cw+bow", "cw+prosody", "lex.all+prosody"),
        ],
        min_length=1,
    )
    classifiers: Annotated[list[Classifier], _COMMAS] = Field(default=["svm", "adaboost", "blstm"], min_length=1)

    @field_validator("sets")
    @classmethod
    def _known(cls, given: list[str]) -> list[str]:
        return list(dict.fromkeys("+".join(set_names([name])) for name in given))


class WeswinSettings(Settings):
    backbones: Annotated[list[str], _COMMAS] = []
    pretraining_corpus: str | None = None
    dev_limit: PositiveInt | None = None
    test_limit: PositiveInt | None = None
    strides: Annotated[list[PositiveInt], _COMMAS] = Field(default=[10, 8, 6, 4, 2], min_length=1)
    embedder: str | None = "sentence-transformers/all-MiniLM-L6-v2"


class RetrievalSettings(Settings):
    mean_tokens: int = Field(default=250, ge=16)
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    bertscore_model: str = "FacebookAI/roberta-base"
    bertscore_layer: int = Field(default=10, ge=0)
