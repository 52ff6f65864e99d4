"""Pauses as the signal has them. Recognisers and captions hide silence inside words and cues."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from speechseg.core.arrays import Flags, Floats, Integers
from speechseg.core.layers import FRAME_SECONDS, Contours
from speechseg.core.transcript import Seconds

_MIN_CONTRAST_DB = 12
_BELOW_SPEECH_DB = 22
_LONGEST_CLICK_FRAMES = 8
_SHORTEST_SILENCE_FRAMES = 10


class Stretch(NamedTuple):
    start: Seconds
    end: Seconds

    @property
    def duration(self) -> Seconds:
        return self.end - self.start

    def overlap(self, other: Stretch) -> Seconds:
        """Where the two lie apart, it is their distance, and negative."""
        return min(self.end, other.end) - max(self.start, other.start)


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
        runs = runs_of(quiet)
        runs = runs[runs[:, 1] - runs[:, 0] >= _SHORTEST_SILENCE_FRAMES]
        apart = runs[1:, 0] - runs[:-1, 1] > _LONGEST_CLICK_FRAMES
        if len(runs):
            self._starts = runs[np.append(True, apart), 0] * FRAME_SECONDS
            self._ends = runs[np.append(apart, True), 1] * FRAME_SECONDS

    def __bool__(self) -> bool:
        return bool(len(self._starts))

    def within(self, start: Seconds, end: Seconds) -> list[Stretch]:
        """Those that reach into this stretch, whole."""
        found = slice(np.searchsorted(self._ends, start, "right"), np.searchsorted(self._starts, end))
        return list(map(Stretch, self._starts[found].tolist(), self._ends[found].tolist()))


def runs_of(flags: Flags) -> Integers:
    """A row for each run of true values: its first place, and the place after its last."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
