"""Pitch and intensity every 10 ms, by Praat (Lai et al., section 2.2)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from speechseg.arrays import Floats
from speechseg.document import Seconds

if TYPE_CHECKING:
    import parselmouth

    from speechseg.audio.decoding import Waveform

FRAME_SECONDS = 0.01
ANALYSIS_RATE = 8000
# The paper's first pass stops at 300 Hz, where it hears a child an octave low.
_FIRST_PASS = (70.0, 700.0)
_SAMPLE_SECONDS = 0.5
_SHORTEST_SAMPLE_SECONDS = 0.1
_SAMPLES_A_SPEAKER = 240
_FEWEST_HARMONICS = 5
_CHUNK_FRAMES = 6000
_MARGIN_FRAMES = 50
# The lengths of Praat's windows, in periods of the lowest pitch.
_PITCH_PERIODS = 3
_INTENSITY_PERIODS = 6.4
_CANDIDATES = 6
_OCTAVE_JUMP_COST = 2.0
_SILENCE_THRESHOLD = 0.03
_DIGITAL_SILENCE_DB = 0.0


@dataclass(frozen=True)
class Contours:
    """Frame i is centred on i * FRAME_SECONDS. F0 is NaN where the voice has no pitch."""

    f0_hz: Floats
    intensity_db: Floats

    def frames(self, start: Seconds, end: Seconds) -> slice:
        first, stop = (min(max(0, round(time / FRAME_SECONDS)), len(self.f0_hz)) for time in (start, end))
        return slice(first, max(first, stop))


def measure_contours(waveform: Waveform, speech: Sequence[Sequence[tuple[Seconds, Seconds]]] = ()) -> Contours:
    """`speech` lists when each speaker talks, so that music and applause do not set the pitch range."""
    ranges = [found for spans in speech or [[(0.0, waveform.duration)]] if (found := _pitch_range(waveform, spans))]
    floor = min((low for low, _ in ranges), default=_FIRST_PASS[0])
    ceiling = max((high for _, high in ranges), default=_FIRST_PASS[1])
    count = int(waveform.duration / FRAME_SECONDS) + 1
    f0, intensity = np.empty((2, count), np.float32)
    for first in range(0, count, _CHUNK_FRAMES):
        stop = min(first + _CHUNK_FRAMES, count)
        samples = _around(waveform, first - _MARGIN_FRAMES, stop + _MARGIN_FRAMES, _PITCH_PERIODS / floor)
        sound = _for_pitch(samples, waveform.rate, ceiling)
        hertz = _pitch(sound, floor, ceiling, waveform.peak, FRAME_SECONDS, octave_jump_cost=_OCTAVE_JUMP_COST)
        f0[first:stop] = hertz[_MARGIN_FRAMES:-_MARGIN_FRAMES]
        sound = _sound(_around(waveform, first, stop, _INTENSITY_PERIODS / floor), waveform.rate)
        intensity[first:stop] = np.maximum(sound.to_intensity(floor, FRAME_SECONDS).values[0], _DIGITAL_SILENCE_DB)
    for track, periods in ((f0, _PITCH_PERIODS), (intensity, _INTENSITY_PERIODS)):
        overhanging = math.ceil(periods / floor / 2 / FRAME_SECONDS)
        track[:overhanging] = track[-overhanging:] = np.nan
    return Contours(f0, intensity)


def _around(waveform: Waveform, first: int, stop: int, window: Seconds) -> Floats:
    """Praat centres its frames in a sound. In this one they are frames `first` to `stop`, so none is interpolated."""
    reach = window / 2 + FRAME_SECONDS / 4
    start, end = first * FRAME_SECONDS - reach, (stop - 1) * FRAME_SECONDS + reach
    samples, lead = waveform.read(start, end), max(0, -round(start * waveform.rate))
    return np.pad(samples, (lead, round(end * waveform.rate) - round(start * waveform.rate) - lead - len(samples)))


def _sound(samples: Floats, rate: float) -> parselmouth.Sound:
    import parselmouth

    return parselmouth.Sound(samples.astype(float), rate)


def _for_pitch(samples: Floats, rate: int, ceiling: float) -> parselmouth.Sound:
    """Half the rate takes half the time, and keeps enough harmonics of all but the highest voices."""
    import soxr

    if ceiling * _FEWEST_HARMONICS > rate / 4:
        return _sound(samples, rate)
    return _sound(soxr.resample(samples, 2, 1, "MQ"), rate / 2)


def _pitch(
    sound: parselmouth.Sound, floor: float, ceiling: float, peak: float, step: Seconds, **costs: float
) -> Floats:
    # Praat judges silence against the loudest sample it is given, which must be the whole recording's.
    own_peak = float(np.abs(sound.values).max())
    pitch = sound.to_pitch_ac(
        time_step=step,
        pitch_floor=floor,
        pitch_ceiling=ceiling,
        max_number_of_candidates=_CANDIDATES,
        silence_threshold=min(1.0, _SILENCE_THRESHOLD * peak / own_peak) if own_peak else 1.0,
        **costs,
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
    for index in np.unique(np.linspace(0, len(pieces) - 1, min(len(pieces), _SAMPLES_A_SPEAKER)).astype(int)):
        samples = waveform.read(*pieces[index])
        if len(samples) / waveform.rate > _SHORTEST_SAMPLE_SECONDS:
            found.append(_pitch(_sound(samples, waveform.rate), *_FIRST_PASS, waveform.peak, 2 * FRAME_SECONDS))
    hertz = np.concatenate(found)
    if np.sum(~np.isnan(hertz)) < 5:
        return None
    low, high = np.nanquantile(hertz, [0.35, 0.65])
    return max(40.0, 0.72 * low - 10), 1.9 * high + 10
