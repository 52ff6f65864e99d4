"""Audio as one channel at one rate, decoded once for all the stages, in bounded memory."""

from __future__ import annotations

import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import IO

import numpy as np
import soxr

from speechseg.audio.errors import unusable_audio
from speechseg.core import limits
from speechseg.core.arrays import Floats
from speechseg.core.document import AudioSource
from speechseg.core.transcript import Seconds
from speechseg.errors import SpeechsegError

_SAMPLE_BYTES = 4
_LOWEST_RATE = 3000
# The highest that a stage reads. Lower rates always come from it, so no result depends on which other stages ran.
_SHARED_RATE = 16_000
_BLOCK_SECONDS = 16


class Waveform:
    """Samples in a scratch file, from which any stretch can be read."""

    def __init__(self, store: IO[bytes], rate: int) -> None:
        self._store, self._reading = store, Lock()
        self.rate = rate
        self.length = 0
        self.peak = 0.0

    @property
    def duration(self) -> Seconds:
        return self.length / self.rate

    def append(self, samples: Floats) -> None:
        self._store.write(samples.astype(np.float32).tobytes())
        self.length += len(samples)
        self.peak = max(self.peak, float(np.abs(samples).max(initial=0)))

    def read(self, start: Seconds, end: Seconds) -> Floats:
        first, stop = (min(max(0, round(time * self.rate)), self.length) for time in (start, end))
        with self._reading:
            self._store.seek(first * _SAMPLE_BYTES)
            return np.frombuffer(self._store.read(max(0, stop - first) * _SAMPLE_BYTES), np.float32)

    def blocks(self) -> Iterator[tuple[Floats, int]]:
        for first in range(0, self.length, _BLOCK_SECONDS * self.rate):
            yield self.read(first / self.rate, first / self.rate + _BLOCK_SECONDS), self.rate


# The latest source alone, and only while it lives, so that a program which keeps many holds one scratch file.
# It goes by identity, since a file of the same path may have changed between two calls.
_latest: dict[int, Waveform] = {}


@contextmanager
def open_waveform(audio: AudioSource, rate: int) -> Iterator[Waveform]:
    yield _decoded(audio) if rate == _SHARED_RATE else _stored(audio, resampled(audio, rate), rate)


def duration_of(audio: AudioSource) -> Seconds:
    return _decoded(audio).duration


def resampled(audio: AudioSource, rate: int) -> Iterator[Floats]:
    yield from _at_rate(audio, (audio if rate > _SHARED_RATE else _decoded(audio)).blocks(), rate)


def _decoded(audio: AudioSource) -> Waveform:
    if (waveform := _latest.get(id(audio))) is None:
        _latest.clear()
        waveform = _latest[id(audio)] = _stored(audio, _at_rate(audio, audio.blocks(), _SHARED_RATE), _SHARED_RATE)
        weakref.finalize(audio, _latest.pop, id(audio), None)
    return waveform


def _stored(audio: AudioSource, blocks: Iterable[Floats], rate: int) -> Waveform:
    try:
        # It goes when its last reader lets go of the waveform.
        store = tempfile.TemporaryFile()  # noqa: SIM115
        waveform = Waveform(store, rate)
        weakref.finalize(waveform, store.close)
        for samples in blocks:
            waveform.append(samples)
            limits.check_duration(audio, waveform.duration)
    except OSError as error:
        raise SpeechsegError(
            audio,
            f"it could not be read and unpacked ({error.strerror})",
            "Check its permissions, and that the folder for temporary files has room.",
        ) from error
    if not waveform.length:
        raise unusable_audio(audio, "it is empty")
    return waveform


def _at_rate(audio: AudioSource, blocks: Iterable[tuple[Floats, int]], rate: int) -> Iterator[Floats]:
    resampler, current_rate = None, None
    for samples, source_rate in blocks:
        if source_rate < _LOWEST_RATE:
            raise unusable_audio(audio, f"its sample rate of {source_rate} Hz is too low for speech")
        if resampler is None or source_rate != current_rate:
            if resampler is not None:
                yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
            resampler, current_rate = soxr.ResampleStream(source_rate, rate, 1, quality="MQ"), source_rate
        finite = samples if np.isfinite(samples).all() else np.nan_to_num(samples, posinf=0, neginf=0)
        yield resampler.resample_chunk(finite.astype(np.float32, copy=False))
    if resampler is not None:
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)
