"""Audio and video files as one channel at one rate, in bounded memory."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import IO

import numpy as np
import soundfile
import soxr

from speechseg.core import limits
from speechseg.core.arrays import Floats
from speechseg.core.document import Seconds
from speechseg.errors import SpeechsegError

_BLOCK = 2**18
_SAMPLE_BYTES = 4
_LOWEST_RATE = 3000


class Waveform:
    """Decoded once into a scratch file, from which any stretch can be read."""

    def __init__(self, store: IO[bytes], rate: int) -> None:
        self._store = store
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
        self._store.seek(first * _SAMPLE_BYTES)
        return np.frombuffer(self._store.read(max(0, stop - first) * _SAMPLE_BYTES), np.float32)


@contextmanager
def open_waveform(path: Path, rate: int) -> Iterator[Waveform]:
    with tempfile.TemporaryFile() as store:
        waveform = Waveform(store, rate)
        try:
            for samples in resampled(path, rate):
                waveform.append(samples)
                limits.check_duration(path, waveform.duration)
        except OSError as error:
            raise SpeechsegError(
                path,
                f"it could not be read and unpacked ({error.strerror})",
                "Check its permissions, and that the folder for temporary files has room.",
            ) from error
        if not waveform.length:
            raise _unreadable(path, "it is empty")
        yield waveform


def _unreadable(path: Path, cause: str) -> SpeechsegError:
    return SpeechsegError(
        path, cause, "Replace it with a whole audio file, or pass --no-audio to go by the transcript."
    )


def resampled(path: Path, rate: int) -> Iterator[Floats]:
    resampler, current_rate = None, None
    for samples, source_rate in _blocks(path):
        if source_rate < _LOWEST_RATE:
            raise _unreadable(path, f"its sample rate of {source_rate} Hz is too low for speech")
        if resampler is None or source_rate != current_rate:
            resampler, current_rate = soxr.ResampleStream(source_rate, rate, 1, quality="MQ"), source_rate
        finite = samples if np.isfinite(samples).all() else np.nan_to_num(samples, posinf=0, neginf=0)
        yield resampler.resample_chunk(finite.astype(np.float32, copy=False))
    if resampler is not None:
        yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which makes the MP3 decoder drop a frame.
        return False


def _blocks(path: Path) -> Iterator[tuple[Floats, int]]:
    with path.open("rb") as stream:
        head = stream.read(4096)
    if not head:
        return
    try:
        sound = _Stream(path)
    except soundfile.LibsndfileError:
        yield from _blocks_by_ffmpeg(path)
        return
    with sound:
        # Without a length header libsndfile guesses an MP3's length, and stops there.
        if sound.format == "MP3" and b"Xing" not in head and b"Info" not in head:
            yield from _blocks_by_ffmpeg(path)
            return
        limits.check_duration(path, sound.frames / sound.samplerate if sound.frames < 2**62 else 0)
        try:
            while len(block := sound.read(_BLOCK, dtype="float32", always_2d=True)):
                yield reduce(np.add, block.T) / sound.channels, sound.samplerate
        except soundfile.LibsndfileError as error:
            raise _unreadable(path, f"its audio is damaged ({error.error_string.rstrip('.')})") from error


def _blocks_by_ffmpeg(path: Path) -> Iterator[tuple[Floats, int]]:
    import av

    try:
        # A playlist under a video's name must not make FFmpeg fetch anything.
        with av.open(
            str(path.resolve()), options={"protocol_whitelist": "file"}, metadata_errors="ignore"
        ) as container:
            if not container.streams.audio:
                raise _unreadable(path, "it has no audio track")
            track = container.streams.audio[0]
            rate = track.codec_context.sample_rate if track.codec_context else 0
            if not rate:
                raise _unreadable(path, "its audio track is damaged or of an unknown kind")
            to_mono = av.AudioResampler("flt", "mono", rate, frame_size=_BLOCK)
            for packet in container.demux(track):
                try:
                    frames = packet.decode()
                except av.InvalidDataError:
                    # Players skip a bad packet too; a file of little else is refused for being too short.
                    continue
                for frame in frames:
                    yield from ((part.to_ndarray()[0], rate) for part in to_mono.resample(frame))
            yield from ((part.to_ndarray()[0], rate) for part in to_mono.resample(None))
    except (av.FFmpegError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise _unreadable(path, f"it is not audio that can be decoded ({reason})") from error
