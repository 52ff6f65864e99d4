"""The choices that the command line, recipes and Python share."""

from __future__ import annotations

import os
import re
from typing import Annotated, Any, Literal, TypeVar, get_args
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
    field_validator,
    model_validator,
)

from speechseg.errors import SpeechsegError, suggestion

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _filled_line(text: str) -> str:
    if not one_line(text):
        raise ValueError("it is empty")
    return one_line(text)


def _web_address(url: str) -> str:
    parts = urlsplit(url := one_line(url))
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("it must be a whole address, which starts with https:// or http://")
    return url


Line = Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(_filled_line)]
WebAddress = Annotated[str, AfterValidator(_web_address)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True)


class WindowSettings(Settings):
    stride: PositiveInt | Literal["auto"] | None = "auto"
    """The k of SS-k, in sentences. None is SP, a single prediction for each sentence; "auto" is the model's own."""
    weighting: Literal["uniform", "linear", "polynomial", "loss"] = "polynomial"
    k: int = Field(default=5, ge=1)
    p: float = Field(default=2, gt=0)
    epsilon: float = Field(default=0.1, gt=0, le=1)


class BreakSettings(Settings):
    length: Literal["short", "medium", "long"] = "medium"
    threshold: float | None = Field(default=None, ge=0, le=1)
    min_sentences: int = Field(default=1, ge=1)
    max_words: int | None = Field(default=None, ge=1)


class Linguistics(Settings):
    """For the feature sets of Lai et al."""

    stanza_models: str | None = None
    language_model: str | None = None
    topics: int = Field(default=100, ge=2)
    min_frequency: int | None = Field(default=None, ge=1)

    @classmethod
    def of(cls, *paths: str | os.PathLike[str] | None) -> Linguistics:
        stanza_models, language_model = (None if path is None else os.fspath(path) for path in paths)
        return cls(stanza_models=stanza_models, language_model=language_model)


class LlmSettings(Settings):
    """A language model on an OpenAI-compatible server."""

    url: WebAddress | None = None
    model: Line | None = None
    timeout: float = Field(default=30, gt=0)
    """Seconds to wait for each try."""
    retries: int = Field(default=2, ge=0)
    max_calls: int = Field(default=200, ge=0)
    """For one recording's titles, or for a whole experiment. A retry or a cached answer is no call."""

    @field_validator("url", mode="before")
    @classmethod
    def _holds_no_key(cls, url: Any) -> Any:
        """The address is written to messages and resolved recipes, so this error does not repeat it."""
        if isinstance(url, str) and ("@" in url or "?" in url):
            cure = "Give the plain address, and put the key in the environment variable OPENAI_API_KEY."
            raise SpeechsegError("llm", "its address has a password or a query in it", cure)
        return url

    @model_validator(mode="before")
    @classmethod
    def _from_an_address(cls, given: Any) -> Any:
        return {"url": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _is_named(self) -> LlmSettings:
        if (self.url is None) != (self.model is None):
            raise ValueError("it needs both an address (--llm, or llm.url) and a name (--llm-model, or llm.model)")
        return self


class Options(Settings):
    """Everything that bears on one recording's result."""

    model: str | None = None
    language: str | None = None
    encoding: str | None = None
    use_audio: bool = True
    keep_breaks: bool = False
    punctuate: bool = False
    timestamps: bool = False
    chapters: bool = False
    chapter_words: int | None = Field(default=None, ge=1)
    chapter_model: str | None = None
    title: Line | None = None
    link: WebAddress | None = None
    speakers: dict[Line, Line] = {}
    """New names, by the labels of the input."""
    cues: Literal["paragraph", "subtitle"] = "paragraph"
    llm: LlmSettings = LlmSettings()
    max_tokens: int | None = Field(default=None, ge=1)
    min_tokens: int | None = Field(default=None, ge=0)
    asr_model: str = "openai/whisper-base"
    device: str = Field(default="cpu", pattern=r"^(cpu|cuda(:\d+)?)$")
    windows: WindowSettings = WindowSettings()
    breaks: BreakSettings = BreakSettings()

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError as error:
            raise ValueError("there is no such encoding; some are utf-8, cp1252, cp1251 and shift_jis") from error
        return name

    @model_validator(mode="after")
    def _token_limits_agree(self) -> Options:
        if self.min_tokens and self.max_tokens and self.min_tokens > self.max_tokens:
            raise ValueError("min_tokens is above max_tokens")
        return self

    @property
    def wants_chapters(self) -> bool:
        return bool(self.chapters or self.chapter_words or self.llm.url)


SettingsT = TypeVar("SettingsT", bound=BaseModel)


def checked(kind: type[SettingsT], values: Any, subject: object) -> SettingsT:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        key = ".".join(map(str, fault["loc"]))
        if fault["type"] not in ("extra_forbidden", "invalid_key"):
            reason = fault["msg"].removeprefix("Value error, ")
            given = "" if isinstance(fault["input"], dict) else f" {str(fault['input'])[:60]!r}"
            cause = f"the value{given} of '{key}' is wrong: {reason[0].lower()}{reason[1:]}" if key else reason
            raise SpeechsegError(subject, cause, "Correct it.") from error
        known = all_keys(kind)
        typed = ".".join(part for part in key.split(".") if not part.isdigit())
        nested = [name for name in known if name.endswith(f".{typed}")]
        cure = suggestion(nested[0] if nested else typed, known, f"The keys are: {', '.join(kind.model_fields)}.")
        raise SpeechsegError(subject, f"there is no key '{key}'", cure) from error


def all_keys(kind: type[BaseModel]) -> list[str]:
    keys = []
    for name, field in kind.model_fields.items():
        keys.append(name)
        for inner in (field.annotation, *get_args(field.annotation)):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                keys += [f"{name}.{key}" for key in all_keys(inner)]
    return keys
