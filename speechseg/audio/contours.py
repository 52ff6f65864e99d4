"""Pitch and intensity every 10 ms (Lai et al., section 2.2)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from speechseg.audio.fast_pitch import fast_pitch
from speechseg.audio.intensity import intensity_db, window_reach
from speechseg.audio.pitch import ANY_VOICE, WINDOW_PERIODS, PitchRange, Tracker, praat_pitch
from speechseg.core.arrays import Floats
from speechseg.core.layers import FRAME_SECONDS, Contours
from speechseg.core.threads import map_in_threads
from speechseg.core.transcript import Seconds

if TYPE_CHECKING:
    from speechseg.audio.load import Waveform

TrackerName: TypeAlias = Literal["praat", "fast"]
ANALYSIS_RATE = 8000
_TRACKERS: dict[TrackerName, Tracker] = {"praat": praat_pitch, "fast": fast_pitch}
_SAMPLE_SECONDS = 0.5
_SHORTEST_SAMPLE_SECONDS = 0.1
_SAMPLES_PER_SPEAKER = 240
_MIN_HARMONICS = 5
# Praat searches for a path through a whole chunk. The fast tracker gains more from arrays that stay in the cache.
_CHUNK_FRAMES = {"praat": 6000, "fast": 1500}
_MARGIN_FRAMES = 50


def measure_contours(
    waveform: Waveform, speech: Sequence[Sequence[tuple[Seconds, Seconds]]] = (), tracker: TrackerName = "praat"
) -> Contours:
    """`speech` lists when each speaker talks, so that music and applause do not set the pitch range."""
    track = _TRACKERS[tracker]
    speakers = speech or [[(0.0, waveform.duration)]]
    ranges = [found for spans in speakers if (found := _pitch_range(waveform, spans, track))] or [ANY_VOICE]
    voice = PitchRange(min(own.floor for own in ranges), max(own.ceiling for own in ranges))
    count = int(waveform.duration / FRAME_SECONDS) + 1
    f0, intensity = np.empty((2, count), np.float32)
    hop = _hop(waveform.rate)
    # A tracker centres its frames in a sound. With this much on each side they fall on ours.
    pitch_reach = round((WINDOW_PERIODS / voice.floor / 2 + FRAME_SECONDS / 4) * waveform.rate)
    intensity_reach = window_reach(waveform.rate, voice.floor)

    def measure_chunk(first: int) -> None:
        stop = min(first + _CHUNK_FRAMES[tracker], count)
        samples = _around(waveform, first - _MARGIN_FRAMES, stop + _MARGIN_FRAMES, pitch_reach)
        hertz = track(*_at_pitch_rate(samples, waveform.rate, voice.ceiling), voice, waveform.peak, FRAME_SECONDS)
        f0[first:stop] = hertz[_MARGIN_FRAMES:-_MARGIN_FRAMES]
        samples = _around(waveform, first, stop, intensity_reach)
        intensity[first:stop] = intensity_db(samples, waveform.rate, voice.floor, hop)

    firsts = range(0, count, _CHUNK_FRAMES[tracker])
    # Praat starts threads of its own, and is not safe to call from several.
    list(map(measure_chunk, firsts) if tracker == "praat" else map_in_threads(measure_chunk, firsts))
    for values, reach in ((f0, pitch_reach), (intensity, intensity_reach)):
        overhanging = math.ceil(reach / hop)
        values[:overhanging] = values[-overhanging:] = np.nan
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


def _pitch_range(waveform: Waveform, spans: Sequence[tuple[Seconds, Seconds]], track: Tracker) -> PitchRange | None:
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
            found.append(track(samples, waveform.rate, ANY_VOICE, waveform.peak, 2 * FRAME_SECONDS))
    hertz = np.concatenate(found)
    if np.sum(~np.isnan(hertz)) < 5:
        return None
    low, high = np.nanquantile(hertz, [0.35, 0.65])
    return PitchRange(max(40.0, 0.72 * low - 10), 1.9 * high + 10)
