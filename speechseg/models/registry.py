"""The bundled models by name, and which one a recording gets."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from speechseg.errors import SpeechsegError
from speechseg.models.manifest import BUNDLED, MANIFEST
from speechseg.models.model import Model, load_model

DEFAULTS = [BUNDLED["english"], BUNDLED["multilingual"], BUNDLED["open"]]
"""In order of preference: a recording gets the first that knows its language."""


def model_folder(name: str) -> Path:
    """A model folder of that path comes before a bundled model of that name."""
    path = Path(name).expanduser()
    if (path / MANIFEST).is_file():
        return path.absolute()
    if name in BUNDLED:
        return BUNDLED[name]
    cure = f"Give the folder that a training recipe wrote, or one of: {', '.join(BUNDLED)}."
    raise SpeechsegError(name, f"it is not a model folder: it has no {MANIFEST}", cure)


@dataclass(frozen=True)
class ModelChoice:
    """The models that a run may use. It names them without holding them, so it can travel to a worker."""

    folder: Path | None = None
    defaults: tuple[Path, ...] = field(default_factory=lambda: tuple(DEFAULTS))

    @classmethod
    def of(cls, name: str | None) -> ModelChoice:
        choice = cls(None if name is None else model_folder(name))
        # A faulty model would otherwise be reported once for every file.
        choice.for_language("en")
        return choice

    @property
    def candidates(self) -> list[Model]:
        return [load_model(folder) for folder in self._folders]

    def for_language(self, language: str) -> Model:
        """The last candidate, where none knows the language."""
        for folder in self._folders:
            if (model := load_model(folder)).knows(language.partition("-")[0]):
                break
        return model

    @property
    def _folders(self) -> list[Path]:
        return [self.folder] if self.folder else list(self.defaults)
