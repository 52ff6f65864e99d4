"""Pitch and intensity statistics of each sentence, relative to its speaker (Lai et al., section 2.2)."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from speechseg.core.arrays import Floats, shifted
from speechseg.core.layers import FRAME_SECONDS, Contours
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import Column, FeatureExtractor, SentenceExtractor

STATISTICS = {
    "mean": "mean",
    "sd": "standard deviation",
    "max": "maximum",
    "min": "minimum",
    "median": "median",
    "slope": "least-squares slope",
    "range": "99th less 1st percentile",
}
UNITS = {"f0": "semitones", "intensity": "dB"}
_TITLES = {"f0": "F0", "intensity": "intensity"}
_QUANTILES = np.array([0.01, 0.5, 0.99])
_MIN_FRAMES = 3
_WORD_SECONDS = 0.3
# Praat's tracker puts one unvoiced frame into a jump, which costs it less than the jump itself.
_LONGEST_JOIN_FRAMES = 2
_OCTAVE_TOLERANCE = 0.15


def normalised(context: FeatureContext, contours: Contours) -> dict[str, Floats]:
    """F0 in semitones and intensity in dB from each speaker's mean, inside sentences alone.

    Values past the speaker's 1st and 99th percentiles are dropped. F0 loses its octave jumps, and is interpolated
    within a sentence.
    """
    frames = sentence_frames(context, contours)
    mended = without_octave_jumps(contours.f0_hz) if contours.is_measured else contours.f0_hz
    result = {name: np.full(len(contours.f0_hz), np.nan) for name in ("f0", "f0_hz", "intensity")}
    for speaker in dict.fromkeys(context.speakers):
        own = [span for span, name in zip(frames, context.speakers, strict=True) if name == speaker]
        inside = np.concatenate([np.arange(span.start, span.stop) for span in own])
        decibels, hertz = _trimmed(contours.intensity_db[inside]), _trimmed(mended[inside])
        if not np.isnan(decibels).all():
            result["intensity"][inside] = decibels - np.nanmean(decibels)
        if not np.isnan(hertz).all():
            result["f0_hz"][inside] = hertz
            for span in own:
                result["f0_hz"][span] = _interpolated(result["f0_hz"][span])
            result["f0"][inside] = 12 * np.log2(result["f0_hz"][inside] / np.nanmean(hertz))
    return result


def sentence_frames(context: FeatureContext, contours: Contours) -> list[slice]:
    return [contours.frames(start, end) for start, end in zip(context.spans.starts, context.spans.ends, strict=True)]


def without_octave_jumps(hertz: Floats) -> Floats:
    """Where the pitch leaps an octave within one stretch of voice, move it to the octave that most of the stretch has.

    Praat's own command follows the voice across pauses, and so would halve the very rise that opens a paragraph.
    """
    voiced = np.flatnonzero(~np.isnan(hertz))
    steps = np.diff(np.log2(hertz[voiced]))
    is_joined = np.diff(voiced) <= _LONGEST_JOIN_FRAMES
    is_jump = is_joined & (np.abs(np.abs(steps) - 1) < _OCTAVE_TOLERANCE)
    octaves = np.append(0, np.cumsum(np.sign(steps) * is_jump))
    stretches = np.append(0, np.cumsum(~is_joined))
    mended = hertz.copy()
    for stretch in np.unique(stretches[1:][is_jump]):
        inside = slice(*np.searchsorted(stretches, [stretch, stretch + 1]))
        levels, frames = np.unique(octaves[inside], return_counts=True)
        mended[voiced[inside]] /= 2 ** (octaves[inside] - levels[np.argmax(frames)])
    return mended


def _trimmed(values: Floats) -> Floats:
    values = values.astype(float)
    if np.isnan(values).all():
        return values
    low, high = np.nanquantile(values, [0.01, 0.99])
    return np.where((values >= low) & (values <= high), values, np.nan)


def _interpolated(values: Floats) -> Floats:
    known = np.flatnonzero(~np.isnan(values))
    if not len(known):
        return values
    return np.asarray(np.interp(np.arange(len(values)), known, values[known], left=np.nan, right=np.nan))


def statistics(values: Floats) -> list[float]:
    """In the order of the declared statistics."""
    known = np.flatnonzero(~np.isnan(values))
    if len(known) < _MIN_FRAMES:
        return [np.nan] * len(STATISTICS)
    values, times = values[known], (known - known.mean()) * FRAME_SECONDS
    # As np.quantile, which takes ten times as long on so few values.
    low, median, high = np.interp(_QUANTILES * (len(values) - 1), np.arange(len(values)), np.sort(values))
    return [
        values.mean(),
        values.std(),
        values.max(),
        values.min(),
        median,
        times @ values / (times @ times),
        high - low,
    ]


def _mean(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def _opening_mean(values: Floats, seconds: float) -> float:
    """The mean over a word's length from the first frame with a value, which a voiceless word would lack."""
    first = int(np.argmax(~np.isnan(values))) if len(values) else 0
    frames = round(seconds / FRAME_SECONDS)
    return _mean(values[: frames if first + _MIN_FRAMES <= frames else first + max(frames, _MIN_FRAMES)])


def _extract(context: FeatureContext) -> dict[str, Any]:
    if context.contours is None or np.isnan(context.spans.starts).any():
        return {}
    frames, line = sentence_frames(context, context.contours), context.sentences.timeline
    tracks = normalised(context, context.contours)
    lengths = np.full(len(line.starts), _WORD_SECONDS)
    if line.word_level:
        lengths = np.minimum(line.ends - line.starts, 3 * _WORD_SECONDS)
    values: dict[str, Floats] = {}
    if context.contours.is_measured:
        values["f0_mean_hz"] = np.array([_mean(tracks["f0_hz"][span]) for span in frames])
    for name in UNITS:
        sentences = [tracks[name][span] for span in frames]
        for statistic, own in zip(STATISTICS, np.array([statistics(track) for track in sentences]).T, strict=True):
            before, after = shifted(own, -1), shifted(own, 1)
            column = f"{name}_{statistic}"
            values |= {column: own, f"{column}_prev": before, f"{column}_next": after}
            values |= {f"{column}_prev_diff": own - before, f"{column}_next_diff": after - own}
        first = np.array(list(map(_opening_mean, sentences, lengths[context.first_words])))
        last = np.array(list(map(_opening_mean, (track[::-1] for track in sentences), lengths[context.last_words])))
        values |= {f"{name}_first_word": first, f"{name}_last_word": last}
        values |= {f"{name}_word_diff": first - last, f"{name}_reset": shifted(first, 1) - last}
    return values


def statistic_columns(name: str, stretch: str) -> Iterator[Column]:
    for statistic, meaning in STATISTICS.items():
        unit = f"{UNITS[name]}/s" if statistic == "slope" else UNITS[name]
        yield Column(f"{name}_{statistic}", f"The {meaning} of {_TITLES[name]} over the {stretch}.", unit)


def _columns() -> Iterator[Column]:
    yield Column("f0_mean_hz", "The sentence's mean F0, not normalised.", "Hz")
    for name, unit in UNITS.items():
        title = _TITLES[name]
        for own in statistic_columns(name, "sentence"):
            yield own
            yield Column(f"{own.name}_prev", "The same for the sentence before.", own.unit)
            yield Column(f"{own.name}_next", "The same for the sentence after.", own.unit)
            yield Column(f"{own.name}_prev_diff", "This sentence's value less the one before.", own.unit)
            yield Column(f"{own.name}_next_diff", "The next sentence's value less this one's.", own.unit)
        yield Column(f"{name}_first_word", f"Mean {title} of the first word.", unit)
        yield Column(f"{name}_last_word", f"Mean {title} of the last word.", unit)
        yield Column(f"{name}_word_diff", "The first word's mean less the last word's.", unit)
        yield Column(f"{name}_reset", "The next sentence's first word less this one's last.", unit)


EXTRACTOR: SentenceExtractor = FeatureExtractor("prosody", list(_columns()), _extract, needs="audio")
