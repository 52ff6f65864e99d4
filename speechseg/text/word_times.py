"""When each word was said and how long the speaker then paused, from whichever times are known."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from speechseg.core.arrays import Flags, Floats, Integers, shifted
from speechseg.core.layers import Timeline
from speechseg.core.transcript import Seconds, Word

_USUAL_SECONDS_PER_UNIT = 0.05
_SLOWEST_STRETCH = 1.3
_TOUCHING_WORDS = 0.02
_TOUCHING_CAPTIONS = 0.2
_LONGEST_CUE_TO_ESTIMATE_FROM = 40
_MIN_WORDS_TO_JUDGE = 40
_SHORTEST_PAUSE = 0.15
_MIN_SHARE_OF_GAPS = 0.003
_MIN_SHARE_OF_PEAKS = 0.01


def timeline(words: Sequence[Word], has_pauses: bool = True) -> Timeline:
    starts = np.array([word.start for word in words], dtype=float)
    ends = np.array([word.end for word in words], dtype=float)
    if np.isnan(starts).all():
        return Timeline(starts, starts, starts, np.zeros(len(words), bool), False)
    word_level = bool(np.mean(~np.isnan(starts)) > 0.5)
    sizes = np.array([_size(word.text) for word in words], dtype=float)
    reached = np.concatenate([[0], np.cumsum(sizes)])
    expected = reached * _seconds_per_unit(starts, reached, word_level)

    # A word that lacks only its start is taken to be of usual length.
    lone = np.isnan(starts) & ~np.isnan(ends) & ~np.isnan(shifted(ends, -1))
    starts = np.where(lone, np.minimum(ends, np.maximum(shifted(ends, -1), ends - np.diff(expected))), starts)
    pauses, measured = _pauses(starts, ends, expected, word_level)
    if word_level and not has_pauses:
        pauses, measured = np.full(len(words), np.nan), np.zeros(len(words), bool)
    filled = _interpolated(np.stack([starts, ends], axis=1).ravel(), np.repeat(expected, 2)[1:-1])
    return Timeline(
        filled[::2], np.maximum(filled[::2], filled[1::2]), pauses, measured & ~np.roll(lone, -1), word_level
    )


def holding(words: Sequence[Word], start: Seconds | None, end: Seconds | None) -> tuple[Seconds | None, Seconds | None]:
    """The span, widened to hold every time that the words have."""
    times = [
        time for time in (start, end, *(time for word in words for time in (word.start, word.end))) if time is not None
    ]
    return min(times, default=None), max(times, default=None)


def _size(text: str) -> int:
    """Roughly how long a word takes: by its letters, with a digit worth a short word."""
    letters = len(text) if text.isalpha() else sum(c.isalpha() + 5 * c.isdigit() for c in text)
    return 2 + min(letters, 40)


def _seconds_per_unit(starts: Floats, reached: Floats, word_level: bool) -> float:
    known = np.flatnonzero(~np.isnan(starts))
    rates = np.diff(starts[known]) / np.diff(reached[known])
    rates = rates[rates > 0]
    # Most captions hold a pause or two, so their quicker ones are nearer to the pace of speech.
    return float(np.quantile(rates, 0.5 if word_level else 0.35)) if len(rates) >= 3 else _USUAL_SECONDS_PER_UNIT


def _latest_known(times: Floats) -> Integers:
    """For each place, the last one up to it that has a time; -1 if there is none."""
    return np.maximum.accumulate(np.where(np.isnan(times), -1, np.arange(len(times))))


def _pauses(starts: Floats, ends: Floats, expected: Floats, word_level: bool) -> tuple[Floats, Flags]:
    following = shifted(starts, 1)
    gaps = following - ends
    opening = _latest_known(starts)
    overrun = following - starts[opening] - (expected[1:] - expected[opening])
    overrun[(opening < 0) | (np.arange(len(starts)) - opening > _LONGEST_CUE_TO_ESTIMATE_FROM)] = np.nan
    if word_level:
        # Recognisers stretch a word over the silence beside it.
        hidden = np.nan_to_num(np.maximum(0, ends - starts - 2 * np.diff(expected) - 0.3))
        beside = hidden + np.nan_to_num(shifted(hidden, 1))
        ends_are_real = np.mean(gaps > _TOUCHING_WORDS) > 0.02
        measured = (gaps > _TOUCHING_WORDS) | (ends_are_real & ~np.isnan(gaps) & (beside == 0))
        estimates = np.where(ends_are_real & ~np.isnan(gaps), beside, overrun)
    else:
        measured = gaps > _TOUCHING_CAPTIONS
        estimates = np.fmax(gaps, overrun)
    return np.round(np.maximum(0, np.where(measured, gaps, estimates)), 4), measured


def holds_pauses(words: Sequence[Word]) -> bool:
    """Word times that were spread over a caption or a recording, evenly or by letters, only look as if they did."""
    starts = np.array([word.start for word in words], dtype=float)
    ends = np.array([word.end for word in words], dtype=float)
    lengths = np.array([len(word.text) + 1 for word in words], dtype=float)
    intervals = shifted(starts, 1) - starts
    if (count := np.count_nonzero(~np.isnan(intervals))) < _MIN_WORDS_TO_JUDGE:
        return True
    gaps = shifted(starts, 1) - ends
    usual_gap = np.nanmedian(gaps) if not np.isnan(gaps).all() else 0.0
    if np.count_nonzero(gaps > max(usual_gap, 0) + _SHORTEST_PAUSE) > count * _MIN_SHARE_OF_GAPS:
        return True
    # A pause makes a word's interval stand out from both its neighbours', whether or not its length is allowed for.
    rates = intervals / lengths
    likely = [shifted(values, step) * size for values, size in ((intervals, 1), (rates, lengths)) for step in (-1, 1)]
    return bool(np.count_nonzero(intervals > np.max(likely, axis=0) + _SHORTEST_PAUSE) > count * _MIN_SHARE_OF_PEAKS)


def _interpolated(times: Floats, expected: Floats) -> Floats:
    """Unknown times follow the known one before them at speaking pace, or faster if they must."""
    before = _latest_known(times)
    after = len(times) - 1 - _latest_known(times[::-1])[::-1]
    left, right = np.maximum(before, 0), np.minimum(after, len(times) - 1)
    room = np.maximum(0, times[right] - times[left]) / np.maximum(expected[right] - expected[left], 1e-9)
    stretch = np.where(np.isnan(room), 1.0, np.minimum(room, _SLOWEST_STRETCH))
    forward = times[left] + stretch * (expected - expected[left])
    backward = np.maximum(0, times[right] - (expected[right] - expected))
    return np.where(np.isnan(times), np.round(np.where(before < 0, backward, forward), 3), times)
