"""A Whisper model as CTranslate2 reads it: a ready build where there is one, and otherwise one converted here."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from speechseg.audio.errors import MODEL_CURE, first_line
from speechseg.audio.whisper_conversion import check_is_whisper, convert, import_converter
from speechseg.core.digests import digest, file_digest
from speechseg.core.folders import user_cache
from speechseg.errors import SpeechsegError, suggestion, unreadable

_log = logging.getLogger(__name__)
_WEIGHTS = "model.bin"
_WHOLE_BUILD = (_WEIGHTS, "config.json", "tokenizer.json", "vocabulary.*")
_ORIGINAL_WEIGHTS = (["model.safetensors", "model-*.safetensors"], ["pytorch_model.bin", "pytorch_model-*.bin"])
# The sizes that OpenAI and faster-whisper call the same. `large` is v1 to the one, and the latest to the other.
_OPENAIS = re.compile(r"(?:openai/whisper-)?((?:tiny|base|small|medium)(?:\.en)?|large-v\d(?:-turbo)?)")
_REFUSALS = (401, 403, 404)


class _NotOnHub(SpeechsegError):
    """The hub answered that it has no such model for this user, which a network fault never shows."""


def model_identity(model: str) -> str:
    """A folder's content, or else the name. This uses no network."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        return model
    try:
        files = {file: file.stat() for file in sorted(folder.resolve().iterdir()) if file.is_file()}
    except OSError as error:
        raise unreadable(folder, error) from error
    return _content(tuple((file, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for file, one in files.items()))


@lru_cache(maxsize=8)
def _content(stamps: tuple[tuple[Path, int, int, int], ...]) -> str:
    """The stamps spare a run of many recordings from reading gigabytes for each."""
    return digest([(file.name, file_digest(file)) for file, *_ in stamps])


def whisper_folder(model: str) -> Path:
    """Once a model is on disk, this uses no network."""
    path = Path(model).expanduser()
    if (path / _WEIGHTS).is_file():
        return path
    if path.is_dir():
        converted = _converted(model_identity(model))
        return converted if converted.is_dir() else convert(model, path, converted)
    build, original = _names(model)
    if original and _converted(original).is_dir():
        return _converted(original)
    try:
        if ready := _ready_build(build):
            return ready
    except SpeechsegError as error:
        if not original or not (isinstance(error, _NotOnHub) or _is_downloaded(original)):
            raise
    if not original:
        raise SpeechsegError(model, "its ready build lacks some files", MODEL_CURE)
    return convert(model, _original(original), _converted(original))


def _names(model: str) -> tuple[str, str | None]:
    """What faster-whisper is asked for, and the model to convert if that is no ready build."""
    from faster_whisper import available_models

    if (match := _OPENAIS.fullmatch(model)) and match[1] in available_models():
        return match[1], f"openai/whisper-{match[1]}"
    if model in available_models():
        return model, None
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", model):
        raise SpeechsegError(
            model, "there is no such model or folder", suggestion(model, available_models(), MODEL_CURE)
        )
    return model, model


def _converted(identity: str) -> Path:
    return user_cache() / "whisper" / digest(identity)


def _ready_build(name: str) -> Path | None:
    from faster_whisper import download_model

    def if_whole(folder: str) -> Path | None:
        return Path(folder) if all(any(Path(folder).glob(pattern)) for pattern in _WHOLE_BUILD) else None

    # What an interrupted download left is completed.
    with suppress(FileNotFoundError):
        if found := if_whole(download_model(name, local_files_only=True)):
            return found
    _log.info("Downloading the Whisper model %s. This is done once.", name)
    with _downloading(name):
        return if_whole(download_model(name))


def _is_downloaded(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return isinstance(try_to_load_from_cache(name, "model.safetensors"), str)


def _original(name: str) -> Path:
    """All of its files first: transformers would take one that it fails to fetch for one that the model lacks."""
    from faster_whisper.utils import disabled_tqdm
    from huggingface_hub import snapshot_download

    def fetch(*patterns: str) -> Path:
        return Path(snapshot_download(name, allow_patterns=["*.json", "*.txt", *patterns], tqdm_class=disabled_tqdm))

    import_converter(name)
    with _downloading(name):
        check_is_whisper(name, fetch())
        for patterns in _ORIGINAL_WEIGHTS:
            folder = fetch(*patterns)
            if any(any(folder.glob(pattern)) for pattern in patterns):
                break
    return folder


@contextmanager
def _downloading(name: str) -> Iterator[None]:
    try:
        yield
    except SpeechsegError:
        raise
    except Exception as error:  # The hub's errors and its HTTP client's share no narrower base.
        fault = error.__cause__ if hasattr(error.__cause__, "response") else error
        status = getattr(getattr(fault, "response", None), "status_code", None)
        if status in _REFUSALS:
            raise _NotOnHub(name, f"huggingface.co does not give this model (status {status})", MODEL_CURE) from error
        cure = "Check the connection and the disk, and run the command again."
        raise SpeechsegError(name, f"this model could not be downloaded ({first_line(error)})", cure) from error
