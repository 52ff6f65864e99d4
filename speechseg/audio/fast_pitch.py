"""Pitch for models that read only medians and means: Boersma's autocorrelation, without his path search.

It takes a fraction of Praat's time and memory.
"""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from speechseg.audio.pitch import SILENCE_THRESHOLD, WINDOW_PERIODS, PitchRange
from speechseg.core.arrays import Floats
from speechseg.core.transcript import Seconds

_STEP_SECONDS = 0.03
# The autocorrelation is sampled at this rate at least, or a sharp peak would lose to a blunt one an octave below.
_LAG_RATE = 8000
_VOICING_THRESHOLD = 0.5
_OCTAVE_COST = 0.03
_STRAYING_COST = 0.3
_NEIGHBOURS = 2
_MAX_STEP_OCTAVES = 0.25


def fast_pitch(samples: Floats, rate: int, voice: PitchRange, peak: float, step: Seconds) -> Floats:
    """Frames are centred in the samples, as Praat's are. Those between two measurements take the nearer."""
    size, hop, stride = round(WINDOW_PERIODS * rate / voice.floor), round(step * rate), round(_STEP_SECONDS / step)
    frames = sliding_window_view(samples[(len(samples) - size) % hop // 2 :], size)[::hop]
    measured = frames[::stride] - frames[::stride].mean(axis=1, keepdims=True)
    is_loud = np.abs(measured[:, size // 3 : -size // 3]).max(axis=1) > SILENCE_THRESHOLD * peak
    hertz = np.full(len(measured), np.nan)
    hertz[is_loud] = _choose(*_candidates(measured[is_loud], rate, voice))
    # A value that neither neighbour bears out is mostly noise.
    is_smooth = np.abs(np.diff(np.log2(hertz), prepend=np.nan, append=np.nan)) < _MAX_STEP_OCTAVES
    hertz[~(is_smooth[:-1] | is_smooth[1:])] = np.nan
    return hertz[np.minimum((np.arange(len(frames)) + stride // 2) // stride, len(hertz) - 1)]


def _candidates(frames: Floats, rate: int, voice: PitchRange) -> tuple[Floats, Floats]:
    """For each frame and lag: the frequency of the peak there, and its height, which is 0 where there is none."""
    window = np.hanning(frames.shape[1]).astype(np.float32)
    upsampling = max(1, _LAG_RATE // rate)
    lags = np.arange(int(upsampling * rate / voice.ceiling) - 1, int(upsampling * rate / voice.floor) + 2)
    correlations = _autocorrelation(frames * window, upsampling)[:, lags] / _autocorrelation(window, upsampling)[lags]
    before, at, after = correlations[:, :-2], correlations[:, 1:-1], correlations[:, 2:]
    is_peak = (at > before) & (at >= after)
    # The top of the parabola through three lags.
    shifts = is_peak * (after - before) / np.maximum(2 * (2 * at - before - after), 1e-9)
    heights = np.minimum(1, at + shifts * (after - before) / 4) * is_peak
    return upsampling * rate / (lags[1:-1].astype(np.float32) + shifts), heights


def _autocorrelation(frames: Floats, upsampling: int) -> Floats:
    # A third of the window is the longest lag, and must not wrap around.
    length = 64 * (frames.shape[-1] * 4 // 3 // 64 + 1)
    spectrum = np.fft.rfft(frames, length)
    values = np.fft.irfft(spectrum.real**2 + spectrum.imag**2, upsampling * length)[..., : upsampling * length // 2]
    return np.asarray(values / np.maximum(values[..., :1], 1e-20))


def _choose(hertz: Floats, heights: Floats) -> Floats:
    """The highest peak, and then the highest near what the voiced frames around it first chose."""
    is_voiced = heights.max(axis=1) > _VOICING_THRESHOLD
    chosen = np.full(len(hertz), np.nan)
    if is_voiced.any():
        octaves, heights = np.log2(hertz[is_voiced]), heights[is_voiced]
        rows = np.arange(len(octaves))
        scores = np.where(heights > 0, heights + _OCTAVE_COST * octaves, -np.inf)
        first = np.pad(octaves[rows, scores.argmax(axis=1)], _NEIGHBOURS, "reflect")
        usual = np.median(sliding_window_view(first, 2 * _NEIGHBOURS + 1), axis=1, keepdims=True)
        chosen[is_voiced] = 2 ** octaves[rows, (scores - _STRAYING_COST * np.abs(octaves - usual)).argmax(axis=1)]
    return chosen
