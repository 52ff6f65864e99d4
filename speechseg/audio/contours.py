"""Pitch and intensity every 10 ms, by Praat (Lai et al., section 2.2)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from speechseg.audio.intensity import intensity_db, window_reach
from speechseg.core.arrays import Floats
from speechseg.core.layers import FRAME_SECONDS, Contours
from speechseg.core.transcript import Seconds

if TYPE_CHECKING:
    from speechseg.audio.load import Waveform

ANALYSIS_RATE = 8000
# The paper's first pass stops at 300 Hz, where it hears a child an octave low.
_FIRST_PASS = (70.0, 700.0)
_SAMPLE_SECONDS = 0.5
_SHORTEST_SAMPLE_SECONDS = 0.1
_SAMPLES_PER_SPEAKER = 240
_MIN_HARMONICS = 5
_CHUNK_FRAMES = 6000
_MARGIN_FRAMES = 50
# The length of Praat's window, in periods of the lowest pitch.
_PITCH_PERIODS = 3
_CANDIDATES = 8
_PRAATS_JUMP_COST = 0.35
_OCTAVE_JUMP_COST = 2.0
_SILENCE_THRESHOLD = 0.03
_SURELY_SILENT = 0.02
_SILENCE_MARGIN_FRAMES = 5


def measure_contours(waveform: Waveform, speech: Sequence[Sequence[tuple[Seconds, Seconds]]] = ()) -> Contours:
    """`speech` lists when each speaker talks, so that music and applause do not set the pitch range."""
    ranges = [found for spans in speech or [[(0.0, waveform.duration)]] if (found := _pitch_range(waveform, spans))]
    floor = min((low for low, _ in ranges), default=_FIRST_PASS[0])
    ceiling = max((high for _, high in ranges), default=_FIRST_PASS[1])
    count = int(waveform.duration / FRAME_SECONDS) + 1
    f0, intensity = np.empty((2, count), np.float32)
    hop = _hop(waveform.rate)
    # Praat centres its frames in a sound. With this much on each side they fall on ours, and none is interpolated.
    pitch_reach = round((_PITCH_PERIODS / floor / 2 + FRAME_SECONDS / 4) * waveform.rate)
    intensity_reach = window_reach(waveform.rate, floor)
    for first in range(0, count, _CHUNK_FRAMES):
        stop = min(first + _CHUNK_FRAMES, count)
        samples = _around(waveform, first - _MARGIN_FRAMES, stop + _MARGIN_FRAMES, pitch_reach)
        samples, rate = _at_pitch_rate(samples, waveform.rate, ceiling)
        samples = _with_silent_pauses(samples, rate, waveform.peak)
        hertz = _pitch(samples, rate, floor, ceiling, waveform.peak, FRAME_SECONDS, _OCTAVE_JUMP_COST)
        f0[first:stop] = hertz[_MARGIN_FRAMES:-_MARGIN_FRAMES]
        intensity[first:stop] = intensity_db(_around(waveform, first, stop, intensity_reach), waveform.rate, floor, hop)
    for track, reach in ((f0, pitch_reach), (intensity, intensity_reach)):
        overhanging = math.ceil(reach / hop)
        track[:overhanging] = track[-overhanging:] = np.nan
    return Contours(f0, intensity)


def _hop(rate: int) -> int:
    return round(FRAME_SECONDS * rate)


def _around(waveform: Waveform, first: int, stop: int, reach: int) -> Floats:
    """Frames `first` to `stop` with `reach` samples on each side, and silence past the recording's ends."""
    hop = _hop(waveform.rate)
    start, end = first * hop - reach, (stop - 1) * hop + reach + 1
    samples, lead = waveform.read(start / waveform.rate, end / waveform.rate), max(0, -start)
    return np.pad(samples, (lead, end - start - lead - len(samples)))


def _at_pitch_rate(samples: Floats, rate: int, ceiling: float) -> tuple[Floats, int]:
    """Half the rate takes half the time, and keeps enough harmonics of all but the highest voices."""
    import soxr

    if ceiling * _MIN_HARMONICS > rate / 4:
        return samples, rate
    return soxr.resample(samples, 2, 1, "MQ"), rate // 2


def _with_silent_pauses(samples: Floats, rate: int, peak: float) -> Floats:
    """Praat searches pauses for a pitch that it then finds too quiet, but passes over digital silence."""
    starts = np.arange(0, len(samples), _hop(rate))
    is_loud = np.maximum.reduceat(np.abs(samples), starts) > _SURELY_SILENT * peak
    is_heard = np.convolve(is_loud, np.ones(2 * _SILENCE_MARGIN_FRAMES + 1), "same") > 0
    return np.asarray(samples * np.repeat(is_heard, np.diff(starts, append=len(samples))))


def _pitch(
    samples: Floats, rate: int, floor: float, ceiling: float, peak: float, step: Seconds, jump_cost: float
) -> Floats:
    import parselmouth

    # Praat judges silence against the loudest sample it is given, which must be the whole recording's.
    own_peak = float(np.abs(samples).max())
    pitch = parselmouth.Sound(samples.astype(float), rate).to_pitch_ac(
        time_step=step,
        pitch_floor=floor,
        pitch_ceiling=ceiling,
        max_number_of_candidates=_CANDIDATES,
        octave_jump_cost=jump_cost,
        silence_threshold=min(1.0, _SILENCE_THRESHOLD * peak / own_peak) if own_peak else 1.0,
    )
    hertz = pitch.selected_array["frequency"]
    return np.where(hertz > 0, hertz, np.nan)


def _pitch_range(waveform: Waveform, spans: Sequence[tuple[Seconds, Seconds]]) -> tuple[float, float] | None:
    """The first pass, over short samples spread through a speaker's time."""
    pieces = [
        (piece, min(end, piece + _SAMPLE_SECONDS))
        for start, end in spans
        for piece in np.arange(start, min(end, waveform.duration), _SAMPLE_SECONDS)
    ]
    found: list[Floats] = [np.zeros(0)]
    for index in np.unique(np.linspace(0, len(pieces) - 1, min(len(pieces), _SAMPLES_PER_SPEAKER)).astype(int)):
        samples = waveform.read(*pieces[index])
        if len(samples) / waveform.rate > _SHORTEST_SAMPLE_SECONDS:
            found.append(
                _pitch(samples, waveform.rate, *_FIRST_PASS, waveform.peak, 2 * FRAME_SECONDS, _PRAATS_JUMP_COST)
            )
    hertz = np.concatenate(found)
    if np.sum(~np.isnan(hertz)) < 5:
        return None
    low, high = np.nanquantile(hertz, [0.35, 0.65])
    return max(40.0, 0.72 * low - 10), 1.9 * high + 10
