"""Recipes and pipelines: plain YAML, checked against a schema."""

from __future__ import annotations

import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, field_validator

from speechseg.errors import SpeechsegError
from speechseg.io.cues import FormatError
from speechseg.io.decoding import read_text
from speechseg.io.writers import format_names
from speechseg.papers.settings import LaiSettings, WeswinSettings
from speechseg.settings import Linguistics, Options, Settings, checked
from speechseg.stages.outputs import STATE_FOLDER
from speechseg.training.settings import AdaptSettings, TrainSettings

VERSION = 1
DOCUMENT_STAGES = ("read", "contours", "features", "encode", "segment", "write", "table", "evaluate")
# Each of these needs every stage before it.
_FAMILIES = {
    "train": ("read", "encoder", "sentences", "measure", "fusion"),
    "adapt": ("read", "contours", "features", "encode", "adapt"),
    "lai2016": ("read", "contours", "features", "annotate", "crossvalidate", "tables"),
    "weswin": ("read", "backbones", "search", "figures"),
}
_PACKAGE = Path(__file__).parent.parent


class Recipe(Options):
    version: int = Field(default=VERSION, ge=1, le=VERSION)
    pipeline: str = "paragraph"
    corpus: str | None = None
    split: str = "test"
    limit: int | None = Field(default=None, ge=1)
    keep_marks: bool = False
    out: str = Field(default="runs/out", min_length=1)
    cache: str | None = None
    formats: list[str] = Field(default=["txt"], min_length=1)
    jobs: int | None = Field(default=None, ge=1)
    scheduler: str | None = None
    seed: int = Field(default=0, ge=0)
    train: TrainSettings = TrainSettings()
    adapt: AdaptSettings = AdaptSettings()
    folds: int = Field(default=10, ge=2)
    linguistics: Linguistics = Linguistics()
    lai: LaiSettings = LaiSettings()
    weswin: WeswinSettings = WeswinSettings()

    @field_validator("formats", mode="before")
    @classmethod
    def _named_formats(cls, given: Any) -> Any:
        names = [given] if isinstance(given, str) else given
        return list(format_names(map(str, names))) if isinstance(names, list) else given

    @property
    def options(self) -> Options:
        values = {name: getattr(self, name) for name in Options.model_fields}
        return Options(**{**values, "model": self.model and str(Path(self.model).expanduser().absolute())})

    @property
    def out_folder(self) -> Path:
        return Path(self.out).expanduser().absolute()

    @property
    def cache_folder(self) -> Path:
        return Path(self.cache).expanduser().absolute() if self.cache else self.out_folder / STATE_FOLDER / "cache"


class _Pipeline(Settings):
    version: int = Field(default=VERSION, ge=1, le=VERSION)
    stages: list[str] = Field(min_length=1)


def load_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    path = _find("recipes", name)
    values = _read_yaml(path)
    for override in overrides:
        _apply(values, override)
    return checked(Recipe, values, name)


def load_pipeline(name: str) -> tuple[str, ...]:
    path = _find("pipelines", name)
    stages = tuple(checked(_Pipeline, _read_yaml(path), path).stages)
    family = family_of(stages)
    known = _FAMILIES[family] if family else DOCUMENT_STAGES
    # A recording's stages fetch what they need, so any of them may be left out.
    in_order = known[: len(stages)] if family else tuple(stage for stage in known if stage in stages)
    if stages != in_order:
        raise SpeechsegError(
            path, "its stages are unknown or out of order", f"Choose from, in this order: {', '.join(known)}."
        )
    return stages


def family_of(stages: Sequence[str]) -> str | None:
    """None for a pipeline of a recording's stages alone."""
    own = set(stages) - set(DOCUMENT_STAGES)
    return next((family for family, known in _FAMILIES.items() if own.intersection(known)), None)


def _find(kind: str, name: str) -> Path:
    """A file of that path, or else the one of that name that ships with speechseg."""
    given = Path(name).expanduser()
    if given.is_file():
        return given
    # In a wheel they lie inside the package, and in a checkout beside it.
    folder = _PACKAGE / kind if (_PACKAGE / kind).is_dir() else _PACKAGE.parent / kind
    shipped = sorted(path.stem for path in folder.glob("*.yaml"))
    if given.parent in (Path(), Path(kind)) and given.stem in shipped:
        return folder / f"{given.stem}.yaml"
    near = difflib.get_close_matches(given.stem, shipped, 1)
    cure = f"Did you mean {kind}/{near[0]}.yaml?" if near else f"Check the path, or name one of: {', '.join(shipped)}."
    raise SpeechsegError(name, "there is no such file", cure)


class _Loader(yaml.SafeLoader):
    """Leaves every scalar but null as text for the schema to convert, so that `out: 010` means what it says."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        if twice := next((key for key in keys if keys.count(key) > 1), None):
            raise yaml.YAMLError(f"the key '{twice}' stands twice")
        return super().construct_mapping(node, deep)


for _tag in ("bool", "int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda loader, node: node.value)


def _parse_yaml(text: str, subject: object) -> Any:
    try:
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise SpeechsegError(
            subject, f"its YAML is faulty{where} ({problem})", "Correct it; indent with spaces."
        ) from error


def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = _parse_yaml(
            "\n".join(line.replace("\xa0", " ").rstrip() for line in read_text(path).split("\n")), path
        )
    except FormatError as error:
        raise SpeechsegError(path, error.cause, "Save it as UTF-8 text.") from error
    if not isinstance(values, dict):
        raise SpeechsegError(path, "it is empty, or not a list of 'key: value' lines", "Start from recipes/ted.yaml.")
    if str(values.get("version")).isdecimal() and int(values["version"]) > VERSION:
        raise SpeechsegError(path, f"it has version {values['version']}, from a later speechseg", "Upgrade speechseg.")
    return values


def _apply(values: dict[str, Any], override: str) -> None:
    key, equals, text = override.partition("=")
    if not equals or not key:
        raise SpeechsegError(override, "an override has the form key=value", "For example: corpus=talks out=results")
    *parents, last = key.split(".")
    for parent in parents:
        if not isinstance(values.get(parent), dict):
            values[parent] = {}
        values = values[parent]
    is_path = key in ("corpus", "out", "cache", "model")
    is_yaml = text in ("", "null") or (text[0] in "[{" and not is_path)
    values[last] = _parse_yaml(text, override) if is_yaml else text
