"""Decoding audio and video files, by libsndfile or else by FFmpeg."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import BinaryIO

import numpy as np
import soundfile

from speechseg.core import limits
from speechseg.core.arrays import Floats
from speechseg.errors import SpeechsegError

_BLOCK = 2**18


def unusable_audio(subject: object, cause: str) -> SpeechsegError:
    return SpeechsegError(
        subject, cause, "Replace it with a whole audio file, or pass --no-audio to go by the transcript."
    )


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which makes the MP3 decoder drop a frame.
        return False


def decode(stream: BinaryIO, subject: object, path: Path | None = None) -> Iterator[tuple[Floats, int]]:
    """Mono blocks with their rate. Given the stream's `path`, the libraries read it themselves, which is faster."""
    head = stream.read(4096)
    stream.seek(0)
    if not head:
        return
    try:
        sound = _Stream(path or stream)
    except soundfile.LibsndfileError:
        yield from _decode_by_ffmpeg(stream, subject, path)
        return
    with sound:
        # Without a length header libsndfile guesses an MP3's length, and stops there.
        if sound.format == "MP3" and b"Xing" not in head and b"Info" not in head:
            yield from _decode_by_ffmpeg(stream, subject, path)
            return
        limits.check_duration(subject, sound.frames / sound.samplerate if sound.frames < 2**62 else 0)
        try:
            while len(block := sound.read(_BLOCK, dtype="float32", always_2d=True)):
                yield reduce(np.add, block.T) / sound.channels, sound.samplerate
        except soundfile.LibsndfileError as error:
            raise unusable_audio(subject, f"its audio is damaged ({error.error_string.rstrip('.')})") from error


def _decode_by_ffmpeg(stream: BinaryIO, subject: object, path: Path | None) -> Iterator[tuple[Floats, int]]:
    import av

    stream.seek(0)
    try:
        # A playlist under a video's name must not make FFmpeg fetch anything.
        with av.open(
            str(path.resolve()) if path else stream,
            "r",
            options={"protocol_whitelist": "file"},
            metadata_errors="ignore",
        ) as container:
            if not container.streams.audio:
                raise unusable_audio(subject, "it has no audio track")
            track = container.streams.audio[0]
            rate = track.codec_context.sample_rate if track.codec_context else 0
            if not rate:
                raise unusable_audio(subject, "its audio track is damaged or of an unknown kind")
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
        raise unusable_audio(subject, f"it is not audio that can be decoded ({reason})") from error
