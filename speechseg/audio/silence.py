"""Pauses as the signal has them. Recognisers and captions hide silence inside words and cues."""

from __future__ import annotations

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.layers import FRAME_SECONDS, Contours
from speechseg.core.transcript import Seconds

_MIN_CONTRAST_DB = 12
_BELOW_SPEECH_DB = 22
_LONGEST_CLICK_FRAMES = 8
_SHORTEST_SILENCE_FRAMES = 10


class Silences:
    def __init__(self, contours: Contours) -> None:
        self._starts: Floats = np.zeros(0)
        self._ends: Floats = np.zeros(0)
        voiced = contours.intensity_db[~np.isnan(contours.f0_hz)]
        if np.isnan(voiced).all():
            return
        speech, floor = np.nanmedian(voiced), np.nanquantile(contours.intensity_db, 0.03)
        # Under loud noise or music a pause is no quieter than speech, and the given times know better.
        if speech - floor < _MIN_CONTRAST_DB:
            return
        quiet = contours.intensity_db < max(speech - _BELOW_SPEECH_DB, floor + 0.35 * (speech - floor))
        runs = np.flatnonzero(np.diff(quiet, prepend=False, append=False)).reshape(-1, 2)
        runs = runs[runs[:, 1] - runs[:, 0] >= _SHORTEST_SILENCE_FRAMES]
        apart = runs[1:, 0] - runs[:-1, 1] > _LONGEST_CLICK_FRAMES
        if len(runs):
            self._starts = runs[np.append(True, apart), 0] * FRAME_SECONDS
            self._ends = runs[np.append(apart, True), 1] * FRAME_SECONDS

    def __bool__(self) -> bool:
        return bool(len(self._starts))

    def longest(self, start: Seconds, end: Seconds) -> tuple[Seconds, Seconds] | None:
        """The longest silence that reaches into this stretch."""
        first, stop = np.searchsorted(self._ends, start, "right"), np.searchsorted(self._starts, end)
        if first >= stop:
            return None
        best = first + np.argmax(self._ends[first:stop] - self._starts[first:stop])
        return float(self._starts[best]), float(self._ends[best])
