"""Words and their times from audio alone, by Whisper."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterator
from functools import lru_cache
from threading import Lock
from typing import Any

import numpy as np

from speechseg.audio.chunking import quiet_chunks
from speechseg.audio.load import open_waveform
from speechseg.core.document import AudioSource
from speechseg.core.transcript import Seconds
from speechseg.errors import SpeechsegError, import_extra

_RATE = 16000
_WHISPER_SECONDS = 29
_SHORTEST_SECONDS = 0.2
_SILENT_PEAK = 1e-3
# Threads share the pipeline, which is not made for that.
_ONE_CALLER = Lock()


def recognise(
    audio: AudioSource, model: str, device: str, language: str | None = None
) -> Iterator[tuple[Seconds, Seconds, dict[str, Any]]]:
    """Each stretch of sound, with what transformers' pipeline gives for it."""
    with open_waveform(audio, _RATE) as waveform:
        whisper = _recogniser(model, device)
        generation: dict[str, Any] = {"num_beams": 1}
        config = whisper.model.generation_config
        if getattr(config, "is_multilingual", False) and f"<|{language}|>" in config.lang_to_id:
            generation["language"] = language
        for start, end in quiet_chunks(waveform, _WHISPER_SECONDS):
            samples = waveform.read(start, end)
            # Whisper makes words up when it is given silence.
            if end - start < _SHORTEST_SECONDS or np.abs(samples).max() <= _SILENT_PEAK * max(waveform.peak, 0.1):
                continue
            with _ONE_CALLER, warnings.catch_warnings(action="ignore"):
                result = whisper(samples.copy(), return_timestamps="word", generate_kwargs=generation)
            yield start, end, result


@lru_cache(maxsize=1)
def _recogniser(model: str, device: str) -> Any:
    purpose = "transcribing audio that has no transcript beside it"
    import_extra("torch", "asr", purpose)
    transformers = import_extra("transformers", "asr", purpose)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = f"openai/whisper-{model}" if model.removesuffix(".en") in ("tiny", "base", "small", "medium") else model
    cure = "Give --asr-model a Whisper model's name on huggingface.co, or its folder."
    try:
        whisper = transformers.pipeline("automatic-speech-recognition", model=os.path.expanduser(name), device=device)
    except (OSError, ValueError) as error:
        raise SpeechsegError(model, f"this model could not be loaded ({str(error).splitlines()[0]})", cure) from error
    if not getattr(getattr(whisper.model, "generation_config", None), "alignment_heads", None):
        raise SpeechsegError(model, "it is not a Whisper model that can time its words", cure)
    return whisper
