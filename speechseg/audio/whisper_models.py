"""A Whisper model as CTranslate2 reads it: a ready build where there is one, and otherwise one converted here."""

from __future__ import annotations

import logging
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from speechseg.core.digests import digest
from speechseg.core.folders import user_cache
from speechseg.core.progress import progress
from speechseg.errors import SpeechsegError, import_extra

_log = logging.getLogger(__name__)
_WEIGHTS = "model.bin"
_OTHER_FILES = ("config.json", "preprocessor_config.json", "vocabulary.json", "vocabulary.txt")
_BYTES_WORTH_A_BAR = 1e7
_CURE = "Give --asr-model a Whisper model's name on huggingface.co, or its folder."


def whisper_folder(model: str) -> Path:
    """Once a model is on disk, this uses no network."""
    path = Path(model).expanduser()
    if (path / _WEIGHTS).is_file():
        return path
    if path.is_dir():
        stamps = [(file.name, file.stat().st_mtime_ns) for file in sorted(path.iterdir())]
        converted = user_cache() / "whisper" / digest(str(path.resolve()), stamps)
        return converted if converted.is_dir() else _convert(str(path), converted)
    name = model if "/" in model else f"openai/whisper-{model}"
    converted = user_cache() / "whisper" / digest(name)
    if converted.is_dir():
        return converted
    if ready := _ready_build(name):
        return ready
    # The converter would fetch this too, but in silence.
    _download(name, "model.safetensors")
    return _convert(name, converted)


def _ready_build(name: str) -> Path | None:
    """Systran, who make faster-whisper, publish builds of OpenAI's models."""
    repository = name.replace("openai/whisper-", "Systran/faster-whisper-")
    if weights := _download(repository, _WEIGHTS, is_offline=True):
        return weights.parent
    if not _download(repository, "tokenizer.json"):
        return None
    for file in _OTHER_FILES:
        _download(repository, file)
    # Last, so that a build whose weights are on disk is whole.
    weights = _download(repository, _WEIGHTS)
    return weights and weights.parent


def _download(repository: str, file: str, is_offline: bool = False) -> Path | None:
    from huggingface_hub import hf_hub_download
    from tqdm.auto import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        def display(self, *_: Any, **__: Any) -> None:
            if (self.total or 0) > _BYTES_WORTH_A_BAR:
                advance(min(1, self.n / self.total), f"{self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB")

    # The hub's errors and its HTTP client's share no narrower base. Loading the model reports what is missing.
    with suppress(Exception), progress(f"downloading {repository}", in_lines=True) as advance:
        return Path(hf_hub_download(repository, file, local_files_only=is_offline, tqdm_class=Bar))
    return None


def _convert(model: str, target: Path) -> Path:
    for module in ("torch", "transformers"):
        import_extra(module, "asr", f"converting {model}, which has no ready build")
    import transformers
    from ctranslate2.converters import TransformersConverter

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        made = Path(scratch, "model")
        try:
            if transformers.AutoConfig.from_pretrained(model).model_type != "whisper":
                raise SpeechsegError(model, "it is not a Whisper model", _CURE)
            _log.info("Converting %s for faster-whisper. This is done once, into %s", model, target.parent)
            TransformersConverter(model).convert(str(made), quantization="int8")
            transformers.AutoTokenizer.from_pretrained(model).backend_tokenizer.save(str(made / "tokenizer.json"))
            transformers.AutoFeatureExtractor.from_pretrained(model).to_json_file(made / "preprocessor_config.json")
        except (OSError, ValueError) as error:
            raise unloadable(model, error) from error
        # Another worker may have finished first.
        with suppress(OSError):
            made.rename(target)
    return target


def unloadable(model: str, error: Exception) -> SpeechsegError:
    reason = str(error).strip().partition("\n")[0].rstrip(".")
    return SpeechsegError(model, f"this model could not be loaded ({reason})", _CURE)
