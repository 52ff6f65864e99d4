"""Holes in a recording: stretches without sound in which the transcript has words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np

from speechseg.audio.silence import Stretch, runs_of
from speechseg.core.layers import FRAME_SECONDS, Contours, Sentences

_BELOW_SPEECH_DB = 35
_SHORTEST_SECONDS = 1.0
_TIMES_SLACK = 0.3
_MAX_WORDS_PER_SECOND = 7
# Recognisers put a word or two into the pause before them. Times that were spread over a caption put in many more.
_MIN_WORDS, _MIN_SPREAD_WORDS = 4, 15
_NAMED_HOLES = 3


def find_holes(sentences: Sentences, contours: Contours | None) -> list[Stretch]:
    """Digital silence alone is no sign of one, since a call's noise gate makes it of every pause."""
    if contours is None or not contours.is_measured:
        return []
    voiced = contours.intensity_db[~np.isnan(contours.f0_hz)]
    if np.isnan(voiced).all():
        return []
    runs = runs_of(contours.intensity_db < np.nanmedian(voiced) - _BELOW_SPEECH_DB) * FRAME_SECONDS
    past_the_end = Stretch(len(contours.f0_hz) * FRAME_SECONDS, float(sentences.timeline.ends.max()))
    return holding_words([*(Stretch(*run) for run in runs.tolist()), past_the_end], sentences)


def holding_words(stretches: Iterable[Stretch], sentences: Sentences) -> list[Stretch]:
    """Those in which several words must have been said, by the times that the input gives."""
    line, words = sentences.timeline, sentences.spoken
    given = np.array([*(word.start for word in words), words[-1].end], dtype=float)
    places = np.flatnonzero(~np.isnan(given))
    times = np.maximum.accumulate(given[places])
    needed = _MIN_SPREAD_WORDS if line.word_level and np.isnan(line.pauses).all() else _MIN_WORDS

    def words_in(stretch: Stretch) -> float:
        first, stop = np.searchsorted(times, [stretch.start + _TIMES_SLACK, stretch.end - _TIMES_SLACK])
        timed_inside = int(places[stop - 1] - places[first]) + 1 if first < stop else 0
        if first == 0 or stop == len(times):
            return timed_inside
        # Of the words between the given times on each side, those for which the sound leaves no room.
        room = max(0, stretch.start - times[first - 1]) + max(0, times[stop] - stretch.end)
        return float(max(timed_inside, places[stop] - places[first - 1] - 1 - room * _MAX_WORDS_PER_SECOND))

    return [one for one in stretches if one.duration >= _SHORTEST_SECONDS and words_in(one) >= needed]


def without(contours: Contours, holes: Sequence[Stretch]) -> Contours:
    if not holes:
        return contours
    hertz, decibels = contours.f0_hz.copy(), contours.intensity_db.copy()
    for hole in holes:
        hertz[contours.frames(*hole)] = decibels[contours.frames(*hole)] = np.nan
    return replace(contours, f0_hz=hertz, intensity_db=decibels)


def hole_warnings(sentences: Sentences, contours: Contours | None) -> list[str]:
    if not (holes := find_holes(sentences, contours)):
        return []
    named = [" to ".join(str(timedelta(seconds=round(time))) for time in hole) for hole in holes[:_NAMED_HOLES]]
    more = f" and {len(holes) - _NAMED_HOLES} more" * (len(holes) > _NAMED_HOLES)
    return [
        f"the audio has no sound where the transcript has words ({', '.join(named)}{more}), so it is not used there"
    ]
