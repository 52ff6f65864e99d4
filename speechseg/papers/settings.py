"""What a recipe can say about the papers' experiments. Importing this needs no extra."""

from __future__ import annotations

from typing import Any, Literal, TypeAlias

from pydantic import Field, PositiveInt, field_validator

from speechseg.measures.sets.catalogue import set_names
from speechseg.settings import Settings

Classifier: TypeAlias = Literal["svm", "adaboost", "blstm"]


class LaiSettings(Settings):
    sets: list[str] = Field(
        default=[
            *("dur", "prosody", "lm", "syntax", "surface-cw-bow", "pos", "bow", "cw", "surface", "lex.coh"),
            *("lex.base", "lex.all", "cw+bow", "cw+prosody", "lex.all+prosody"),
        ],
        min_length=1,
    )
    classifiers: list[Classifier] = Field(default=["svm", "adaboost", "blstm"], min_length=1)

    @field_validator("sets", "classifiers", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return given.split(",") if isinstance(given, str) else given

    @field_validator("sets")
    @classmethod
    def _known(cls, given: list[str]) -> list[str]:
        return list(dict.fromkeys("+".join(set_names([name])) for name in given))


class WeswinSettings(Settings):
    backbones: list[str] = []
    pretraining_corpus: str | None = None
    strides: list[PositiveInt] = Field(default=[10, 8, 6, 4, 2], min_length=1)
    embedder: str | None = "sentence-transformers/all-MiniLM-L6-v2"

    @field_validator("backbones", "strides", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return given.split(",") if isinstance(given, str) else given or []
