"""Pitch and intensity every 10 ms, by Praat (Lai et al., section 2.2)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from speechseg.arrays import Floats
from speechseg.document import Seconds, WordProsody

if TYPE_CHECKING:
    import parselmouth

    from speechseg.audio.decoding import Waveform

FRAME_SECONDS = 0.01
ANALYSIS_RATE = 8000
# The paper's first pass stops at 300 Hz, where it hears a child an octave low.
_FIRST_PASS = (60.0, 700.0)
_SAMPLE_SECONDS = 2.0
_SAMPLES_A_SPEAKER = 30
_FEWEST_HARMONICS = 4
_CHUNK_SECONDS = 60
_MARGIN_SECONDS = 0.5
_OCTAVE_JUMP_COST = 2.0
_SILENCE_THRESHOLD = 0.03
_OCTAVE_CONTEXT_FRAMES = 25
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
    f0, intensity = np.full(count, np.nan, np.float32), np.full(count, np.nan, np.float32)
    step = round(_CHUNK_SECONDS / FRAME_SECONDS)
    for first in range(0, count, step):
        times = np.arange(first, min(first + step, count)) * FRAME_SECONDS
        sound = _sound(waveform, times[0] - _MARGIN_SECONDS, times[-1] + _MARGIN_SECONDS, floor)
        if sound is None:
            continue
        pitch_times, hertz = _pitch(_for_pitch(sound, ceiling), floor, ceiling, waveform.peak, FRAME_SECONDS)
        f0[first : first + step] = _nearest(times, pitch_times, without_octave_jumps(hertz))
        loudness = sound.to_intensity(minimum_pitch=floor, time_step=FRAME_SECONDS)
        decibels = np.maximum(loudness.values[0], _DIGITAL_SILENCE_DB)
        intensity[first : first + step] = _nearest(times, loudness.xs(), decibels)
    return Contours(f0, intensity)


def _sound(waveform: Waveform, start: Seconds, end: Seconds, floor: float) -> parselmouth.Sound | None:
    import parselmouth

    samples = waveform.read(start, end)
    # Praat's intensity window spans 6.4 periods of the lowest pitch.
    if len(samples) / waveform.rate < 7 / floor:
        return None
    return parselmouth.Sound(samples.astype(float), waveform.rate, max(0.0, start))


def _for_pitch(sound: parselmouth.Sound, ceiling: float) -> parselmouth.Sound:
    """Half the rate takes half the time, and keeps enough harmonics of all but the highest voices."""
    import parselmouth
    import soxr

    rate = sound.sampling_frequency / 2
    if ceiling * _FEWEST_HARMONICS > rate / 2:
        return sound
    return parselmouth.Sound(soxr.resample(sound.values[0], 2, 1, "MQ"), rate, sound.xmin)


def _pitch(sound: parselmouth.Sound, floor: float, ceiling: float, peak: float, step: Seconds) -> tuple[Floats, Floats]:
    # Praat judges silence against the loudest sample it is given, which must be the whole recording's.
    own_peak = float(np.abs(sound.values).max())
    pitch = sound.to_pitch_ac(
        time_step=step,
        pitch_floor=floor,
        pitch_ceiling=ceiling,
        octave_jump_cost=_OCTAVE_JUMP_COST,
        silence_threshold=min(1.0, _SILENCE_THRESHOLD * peak / own_peak) if own_peak else 1.0,
    )
    hertz = pitch.selected_array["frequency"]
    return pitch.xs(), np.where(hertz > 0, hertz, np.nan)


def _pitch_range(waveform: Waveform, spans: Sequence[tuple[Seconds, Seconds]]) -> tuple[float, float] | None:
    """The first pass, over short samples spread through a speaker's time."""
    pieces = [
        (piece, min(end, piece + _SAMPLE_SECONDS))
        for start, end in spans
        for piece in np.arange(start, min(end, waveform.duration), _SAMPLE_SECONDS)
    ]
    found: list[Floats] = [np.zeros(0)]
    for index in np.unique(np.linspace(0, len(pieces) - 1, min(len(pieces), _SAMPLES_A_SPEAKER)).astype(int)):
        if (sound := _sound(waveform, *pieces[index], _FIRST_PASS[0])) is not None:
            found.append(_pitch(sound, *_FIRST_PASS, waveform.peak, 2 * FRAME_SECONDS)[1])
    hertz = np.concatenate(found)
    if np.sum(~np.isnan(hertz)) < 5:
        return None
    low, high = np.nanquantile(hertz, [0.35, 0.65])
    return max(40.0, 0.72 * low - 10), 1.9 * high + 10


def without_octave_jumps(hertz: Floats) -> Floats:
    """Move frames that lie an octave from the voice around them.

    Praat's own command follows the voice across pauses, and so would halve the very rise that opens a paragraph.
    """
    voiced = np.flatnonzero(~np.isnan(hertz))
    octaves = np.log2(hertz)
    padded = np.pad(octaves, _OCTAVE_CONTEXT_FRAMES, constant_values=np.nan)
    around = np.sort(np.lib.stride_tricks.sliding_window_view(padded, 2 * _OCTAVE_CONTEXT_FRAMES + 1)[voiced], axis=1)
    medians = around[np.arange(len(voiced)), np.sum(~np.isnan(around), axis=1) // 2]
    distance = octaves[voiced] - medians
    mended = hertz.copy()
    mended[voiced] /= 2 ** np.where(np.abs(distance) > 0.8, np.round(distance), 0)
    return mended


def _nearest(times: Floats, frame_times: Floats, values: Floats) -> Floats:
    """Praat centres its frames in the sound, so they fall between ours."""
    positions = (times - frame_times[0]) / FRAME_SECONDS
    nearest = np.round(positions).astype(int)
    inside = (nearest >= 0) & (nearest < len(values))
    between = np.interp(positions, np.arange(len(values)), values)
    return np.where(inside, np.where(np.isnan(between), values[np.clip(nearest, 0, len(values) - 1)], between), np.nan)


def contours_from_words(measures: Sequence[WordProsody]) -> Contours:
    """A straight line through each word, for corpora that publish statistics in place of audio."""
    count = int(max(word.end for word in measures) / FRAME_SECONDS) + 1
    contours = Contours(np.full(count, np.nan, np.float32), np.full(count, np.nan, np.float32))
    for word in measures:
        frames = contours.frames(word.start, word.end)
        from_middle = np.arange(frames.start, frames.stop) * FRAME_SECONDS - (word.start + word.end) / 2
        # Both are relative to the speaker's mean already, so any base will do.
        if word.f0_mean is not None:
            semitones = np.clip(word.f0_mean + (word.f0_slope or 0) * from_middle, -48, 48)
            contours.f0_hz[frames] = 100 * 2 ** (semitones / 12)
        if word.intensity_mean is not None:
            contours.intensity_db[frames] = 60 + np.clip(
                word.intensity_mean + (word.intensity_slope or 0) * from_middle, -60, 60
            )
    return contours
