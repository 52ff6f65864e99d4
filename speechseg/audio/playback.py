"""A recording, small enough to put inside a page."""

from __future__ import annotations

import io

import av
import numpy as np

from speechseg.audio.load import resampled
from speechseg.core.document import AudioSource

_RATE = 16_000
_BITS_PER_SECOND = 24_000


def as_small_mp3(audio: AudioSource) -> bytes:
    """MP3 at a constant rate, which every browser plays and can seek in exactly."""
    encoded = io.BytesIO()
    with av.open(encoded, "w", format="mp3") as container:
        stream = container.add_stream("mp3", _RATE, {"compression_level": "7"}, layout="mono")
        stream.bit_rate = _BITS_PER_SECOND
        for samples in filter(len, resampled(audio, _RATE)):
            frame = av.AudioFrame.from_ndarray(np.clip(samples, -1, 1)[None], format="fltp", layout="mono")
            frame.sample_rate = _RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return encoded.getvalue()
