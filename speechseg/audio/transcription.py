"""Words and their times from audio alone, by Whisper."""

from __future__ import annotations

import warnings
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from speechseg.audio.chunking import quiet_chunks
from speechseg.audio.load import open_waveform
from speechseg.errors import SpeechsegError, import_extra
from speechseg.io.raw import RawTranscript, Segment
from speechseg.io.readers import chunks

_RATE = 16000
_WHISPER_SECONDS = 29
_SHORTEST_SECONDS = 0.2
_SILENT_PEAK = 1e-3


def transcribe(audio: Path, model: str, device: str) -> RawTranscript:
    segments: list[Segment] = []
    with open_waveform(audio, _RATE) as waveform:
        recognise = _recogniser(model, device)
        for start, end in quiet_chunks(waveform, _WHISPER_SECONDS):
            samples = waveform.read(start, end)
            # Whisper makes words up when it is given silence.
            if end - start < _SHORTEST_SECONDS or np.abs(samples).max() <= _SILENT_PEAK * max(waveform.peak, 0.1):
                continue
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                result = recognise(samples.copy(), return_timestamps="word", generate_kwargs={"num_beams": 1})
            for segment in chunks.read(result)[0].segments:
                opens, closes = (
                    None if time is None else round(min(start + time, end), 2) for time in (segment.start, segment.end)
                )
                segments.append(replace(segment, start=opens, end=closes))
    if not any(segment.text.strip() for segment in segments):
        raise SpeechsegError(
            audio, "no speech was heard in it", "Check the recording, or put its transcript beside it."
        )
    return RawTranscript(segments)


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
        recognise = transformers.pipeline("automatic-speech-recognition", model=name, device=device)
    except (OSError, ValueError) as error:
        raise SpeechsegError(model, f"this model could not be loaded ({str(error).splitlines()[0]})", cure) from error
    if not getattr(getattr(recognise.model, "generation_config", None), "alignment_heads", None):
        raise SpeechsegError(model, "it is not a Whisper model that can time its words", cure)
    return recognise
