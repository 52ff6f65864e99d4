"""The choices that the command line, recipes and Python share.

Each is declared here once. Its flag, its Python argument and its recipe key are made from that.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar, get_args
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
from pydantic.fields import FieldInfo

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


@dataclass(frozen=True)
class Option:
    """What a field of the settings is to their users."""

    help: str = ""
    """Without it, the field is a key of recipes alone."""
    metavar: str | None = None
    stages: tuple[str, ...] = ()
    """Those that read it. A recipe whose pipeline has none of them is told so. Empty means that all may."""
    name: str | None = None
    """Of the Python argument, where it is not the field's."""
    flag: str | None = None
    """Where it is not the name with hyphens."""


def read_by(*stages: str) -> Option:
    return Option(stages=stages)


class WindowSettings(Settings):
    stride: PositiveInt | Literal["auto"] | None = "auto"
    """The k of SS-k, in sentences. None is SP, a single prediction for each sentence; "auto" is the model's own."""
    weighting: Literal["uniform", "linear", "polynomial", "loss"] = "polynomial"
    k: int = Field(default=5, ge=1)
    p: float = Field(default=2, gt=0)
    epsilon: float = Field(default=0.1, gt=0, le=1)


class BreakSettings(Settings):
    length: Annotated[Literal["short", "medium", "long"], Option("How long paragraphs should be.")] = "medium"
    threshold: Annotated[
        float | None, Field(ge=0, le=1), Option("Break wherever the probability is above this.", "P")
    ] = None
    min_sentences: Annotated[int, Field(ge=1), Option("The fewest sentences in a paragraph.", "N")] = 1
    max_words: Annotated[
        int | None, Field(ge=1), Option("The most words in a paragraph of several sentences.", "N")
    ] = None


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

    url: Annotated[
        WebAddress | None, Option("An OpenAI-compatible server, to write the chapters' titles.", "URL", name="llm")
    ] = None
    model: Annotated[Line | None, Option("The model on that server.", "NAME", name="llm_model")] = None
    timeout: Annotated[
        float, Field(gt=0), Option("How long to wait for each of its answers.", "SECONDS", name="llm_timeout")
    ] = 30
    retries: int = Field(default=2, ge=0)
    max_calls: int = Field(default=200, ge=0)
    """For one recording's titles, or for a whole experiment. A retry or a cached answer is no call."""

    @field_validator("url", mode="before")
    @classmethod
    def _holds_no_key(cls, url: Any) -> Any:
        """The address is written to messages and resolved recipes, so this error does not repeat it."""
        if isinstance(url, str) and ("@" in url or "?" in url):
            cure = "Give the plain address, and put the key in SPEECHSEG_LLM_KEY (for OpenAI, in OPENAI_API_KEY)."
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


class WriterOptions(Settings):
    """What the writers read. These can differ each time that a result is written."""

    timestamps: Annotated[bool, Option("Put a time before each paragraph.", stages=("write",))] = False
    title: Annotated[Line | None, Option("The document's title.", "TEXT", ("write",))] = None
    link: Annotated[WebAddress | None, Option("Make each time a link into this online video.", "URL", ("write",))] = (
        None
    )
    cues: Annotated[
        Literal["subtitle", "paragraph"],
        Option("For vtt and srt: short subtitles, or a cue for each paragraph.", stages=("write",)),
    ] = "subtitle"
    line_width: Annotated[
        int | None,
        Field(ge=4),
        Option("The most characters in a line of a subtitle. By default it suits the script.", "N", ("write",)),
    ] = None
    max_tokens: Annotated[int | None, Field(ge=1), Option("The most tokens in a jsonl chunk.", "N", ("write",))] = None
    min_tokens: Annotated[
        int | None,
        Field(ge=0),
        Option("Merge jsonl chunks that have fewer tokens. By default it is half of the most.", "N", ("write",)),
    ] = None
    overlap_tokens: Annotated[
        int, Field(ge=0), Option("The most tokens that a jsonl chunk repeats of the one before.", "N", ("write",))
    ] = 0

    @model_validator(mode="after")
    def _token_limits_agree(self) -> Self:
        if self.min_tokens and self.max_tokens and self.min_tokens > self.max_tokens:
            raise ValueError("min_tokens is above max_tokens")
        if self.max_tokens and self.max_tokens - self.overlap_tokens < max(self.min_tokens or 0, 1):
            raise ValueError("overlap_tokens leaves too few of max_tokens for a chunk's own words")
        return self


class Options(WriterOptions):
    """Everything that bears on one recording's result."""

    chapters: Annotated[bool, Option("Group the paragraphs into titled chapters.", stages=("chapters",))] = False
    chapter_words: Annotated[
        int | None,
        Field(ge=1),
        Option("A chapter's typical length. By default it suits the recording.", "N", ("chapters",)),
    ] = None
    chapter_model: Annotated[str | None, read_by("chapters")] = None
    title_model: Annotated[
        str | None,
        Option("A language model on this machine, to write the titles: local, or another's name.", "NAME", ("titles",)),
    ] = None
    llm: Annotated[LlmSettings, read_by("titles", "chunk", "figures")] = LlmSettings()
    diarize: Annotated[bool, Option("Tell the speakers apart by their channels or voices.", stages=("diarize",))] = (
        False
    )
    speaker_count: Annotated[
        int | None, Field(ge=1), Option("How many people speak. It implies --diarize.", "N", ("diarize",))
    ] = None
    speakers: Annotated[
        dict[Line, Line],
        Option("New names for the input's speakers, by their labels.", "LABEL=NAME", ("speakers",), flag="--speaker"),
    ] = {}
    keep_breaks: Annotated[
        bool, Option("Keep the input's own paragraph breaks. Each also ends a sentence.", stages=("segment",))
    ] = False
    punctuate: Annotated[
        bool, Option("Write punctuation and capitals where the input lacks them.", stages=("write",))
    ] = False
    clean: Annotated[bool, Option("Leave out fillers, stutters and false starts.", stages=("clean",))] = False
    numerals: Annotated[bool, Option("Write spelt-out numbers as digits.", stages=("numerals",))] = False
    glossary: Annotated[
        str | None,
        Option("The right spellings: on each line a term, or wrong => right.", "FILE", ("transcribe", "glossary")),
    ] = None
    breaks: Annotated[BreakSettings, read_by("segment", "adapt", "chunk")] = BreakSettings()
    windows: Annotated[WindowSettings, read_by("encode", "measure", "chunk")] = WindowSettings()
    model: Annotated[
        str | None,
        Option(
            "english, english-nc, multilingual, open, or a model folder. By default the language chooses.",
            "NAME|DIR",
            ("punctuate", "sentences", "encode", "backbones", "chunk"),
        ),
    ] = None
    language: Annotated[
        str | None, Option("Such as de or zh-TW. By default it is the file's own, or detected.", "CODE")
    ] = None
    encoding: Annotated[
        str | None, Option("Of transcript files, such as cp1252. By default it is detected.", "NAME")
    ] = None
    use_audio: Annotated[
        bool,
        Option(
            "Without the audio, speechseg goes by the transcript and its times alone.",
            stages=("transcribe", "align", "contours", "measure"),
            flag="--no-audio",
        ),
    ] = True
    asr_model: Annotated[
        str, Option("The Whisper model for audio alone, by name or folder.", "NAME", ("transcribe",))
    ] = "openai/whisper-base"
    device: Annotated[str, Field(pattern=r"^(cpu|cuda(:\d+)?)$"), Option("Where Whisper runs.", "cpu|cuda")] = "cpu"

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError as error:
            raise ValueError("there is no such encoding; some are utf-8, cp1252, cp1251 and shift_jis") from error
        return name

    @property
    def wants_chapters(self) -> bool:
        return bool(self.chapters or self.chapter_words or self.title_model or self.llm.url)

    @property
    def wants_turns(self) -> bool:
        return self.diarize or self.speaker_count is not None


class Argument(NamedTuple):
    """An option that the command line and Python take."""

    path: tuple[str, ...]
    """Its key in a recipe."""
    field: FieldInfo
    option: Option


def option_of(field: FieldInfo) -> Option:
    return next((one for one in field.metadata if isinstance(one, Option)), Option())


def arguments_of(kind: type[Settings]) -> dict[str, Argument]:
    """By their names, which are flat: `breaks.length` is `length`."""

    def found(kind: type[Settings], path: tuple[str, ...]) -> Iterator[Argument]:
        for name, field in kind.model_fields.items():
            if isinstance(field.default, Settings):
                yield from found(type(field.default), (*path, name))
            elif option_of(field).help:
                yield Argument((*path, name), field, option_of(field))

    return {argument.option.name or argument.path[-1]: argument for argument in found(kind, ())}


def options_from(given: Mapping[str, Any], subject: str) -> Options:
    """From arguments by their flat names. None stands for the default."""
    arguments, values = arguments_of(Options), dict[str, Any]()
    for name, value in given.items():
        if value is not None:
            *parents, key = arguments[name].path
            inner = values
            for parent in parents:
                inner = inner.setdefault(parent, {})
            inner[key] = os.fspath(value) if isinstance(value, os.PathLike) else value
    return checked(Options, values, subject)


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
