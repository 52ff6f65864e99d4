"""Cutting a long recording at its quietest moments."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from speechseg.audio.load import Waveform
from speechseg.core.transcript import Seconds

_QUIET_FRAMES = 25


def quiet_chunks(waveform: Waveform, longest: Seconds) -> Iterator[tuple[Seconds, Seconds]]:
    """Stretches of at most `longest`, each cut somewhere in its last third."""
    start = 0.0
    while waveform.duration - start > longest:
        search_from = round(start + longest * 2 / 3, 2)
        samples, hop = waveform.read(search_from, start + longest), waveform.rate // 100
        energy = np.square(samples[: len(samples) // hop * hop].reshape(-1, hop)).sum(axis=1)
        quietest = int(np.convolve(energy, np.ones(_QUIET_FRAMES), "valid").argmin()) + _QUIET_FRAMES // 2
        end = round(search_from + quietest / 100, 2)
        yield start, end
        start = end
    yield start, waveform.duration
