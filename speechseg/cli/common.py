"""What the commands share."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from speechseg.batch.runner import Batch
from speechseg.settings import Options, checked


@dataclass(frozen=True)
class Setup:
    options: Options
    batch: Batch
    cache: Path | None

    @classmethod
    def of(
        cls,
        model: Path | None,
        no_audio: bool,
        asr_model: str | None,
        device: str,
        jobs: int | None,
        scheduler: str | None,
        cache: Path | None,
        **more: Any,
    ) -> Setup:
        values = {
            "model": model and str(model.absolute()),
            "use_audio": not no_audio,
            "asr_model": asr_model,
            "device": device,
        }
        given = {key: value for key, value in (values | more).items() if value is not None}
        return cls(checked(Options, given, "the command line"), Batch(jobs, scheduler), cache and cache.absolute())

    def reachable(self, paths: list[Path]) -> list[Path]:
        """A cluster's workers have another working folder."""
        return [path.absolute() for path in paths] if self.batch.scheduler else paths
