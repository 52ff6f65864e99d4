"""Decoding audio and video files, by libsndfile or else by FFmpeg."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import soundfile

from speechseg.audio.channels import to_mono
from speechseg.audio.errors import unusable_audio
from speechseg.audio.ogg import link_offsets
from speechseg.core import limits
from speechseg.core.arrays import Floats

_BLOCK = 2**18
# The flags say that the counts of frames and of bytes follow.
_MP3_LENGTH = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)
_MP3_TAG_BYTES = 1024


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which makes the MP3 decoder drop a frame.
        return False


def decode(stream: BinaryIO, subject: object, path: Path | None = None) -> Iterator[tuple[Floats, int]]:
    """Mono blocks with their rate. Given the stream's `path`, the libraries read it themselves, which is faster."""
    size = stream.seek(0, os.SEEK_END)
    if len(offsets := link_offsets(stream)) > 1:
        # libsndfile stops after the first.
        for first, stop in pairwise([*offsets, size]):
            yield from decode(io.BytesIO(stream.read(stop - first)), subject)
    elif size:
        # Neither library takes a name that is not Unicode.
        is_plain = path is not None and str(path.resolve()).isprintable()
        yield from _decode_whole(stream, str(path.resolve()) if path and is_plain else stream, size, subject)


def _decode_whole(stream: BinaryIO, source: str | BinaryIO, size: int, subject: object) -> Iterator[tuple[Floats, int]]:
    head = stream.read(4096)
    stream.seek(0)
    try:
        sound = _Stream(source) if _is_for_libsndfile(head, size) else None
    except soundfile.LibsndfileError:
        sound = None
    if sound is None:
        from speechseg.audio import ffmpeg

        stream.seek(0)
        yield from ffmpeg.decode(source, subject)
        return
    with sound:
        limits.check_duration(subject, sound.frames / sound.samplerate if sound.frames < 2**62 else 0)
        try:
            while len(block := sound.read(_BLOCK, dtype="float32", always_2d=True)):
                yield to_mono(block.T), sound.samplerate
        except soundfile.LibsndfileError as error:
            raise unusable_audio(subject, f"its audio is damaged ({error.error_string.rstrip('.')})") from error


def _is_for_libsndfile(head: bytes, size: int) -> bool:
    """It stops at the length that an MP3's header gives, or that it guesses, though more may be joined on."""
    if not re.match(rb"ID3|\xff[\xe0-\xff]", head):
        return True
    stated = _MP3_LENGTH.search(head)
    return stated is not None and size - stated.start() - int.from_bytes(stated[1]) < _MP3_TAG_BYTES
