"""Whether a recording's voice is where its transcript's times say, by cross-correlating the two."""

from __future__ import annotations

import numpy as np

from speechseg.audio.silence import Silences
from speechseg.core.arrays import Floats, shifted
from speechseg.core.layers import FRAME_SECONDS, Contours, Sentences, Timeline
from speechseg.text.stops import has_final_mark

_STEP = 0.1
# The band in which pauses lie, between syllables and changes of scene.
_SHORTEST_STEPS, _LONGEST_STEPS = 3, 51
_USUAL_SENTENCE_PAUSE, _USUAL_COMMA_PAUSE, _LONG_PAUSE = 0.5, 0.25, 2.0
_TOLERATED_LAG = 1.2
_DISTINCT_LAG = 2.5
_MIN_SECONDS = 20
_MIN_VOICING_SPREAD = 0.05
# Scores are correlations times the root of the seconds compared. Unrelated speech scores about 1 at a given lag, and
# under 3 at its best.
_MIN_SCORE_BY_WORDS, _MIN_SCORE_BY_CAPTIONS, _MIN_SCORE_BY_STARTS = 2.1, 1.6, 1.0
_MIN_SCORE_ELSEWHERE = 3.2
_MIN_PAUSES_BY_WORDS, _MIN_PAUSES_BY_CAPTIONS, _MIN_PAUSES_BY_STARTS = 10, 12, 40
_MIN_SILENT_LEAD = 8.0
_MIN_UNHEARD_WORDS = 5
_STRAY_SHARE = 0.002


def mismatch(sentences: Sentences, contours: Contours) -> str | None:
    """The sign that the audio is not that of the times. None also where they say too little to tell."""
    return _by_correlation(sentences, contours) or _late_start(sentences.timeline, contours)


def _by_correlation(sentences: Sentences, contours: Contours) -> str | None:
    first, speech = _speech(sentences)
    steps = len(contours.f0_hz) // (size := round(_STEP / FRAME_SECONDS))
    if min(len(speech), steps) * _STEP < _MIN_SECONDS:
        return None
    expected = _band(speech)
    voicing = _band(np.mean(~np.isnan(contours.f0_hz[: steps * size]).reshape(steps, size), axis=1))
    if voicing.std() < _MIN_VOICING_SPREAD or expected.std() < 1e-3:
        return None

    length = 2 ** int(len(expected) + len(voicing)).bit_length()
    products = np.fft.irfft(np.fft.rfft(voicing, length) * np.fft.rfft(expected, length).conj(), length)
    scores = products / (expected.std() * voicing.std()) * np.sqrt(_STEP / len(expected))
    places = np.arange(length)
    lags = (np.where(places < len(voicing), places, places - length) - first) * _STEP
    here = scores[np.abs(lags) <= _TOLERATED_LAG].max(initial=0)
    best = np.argmax(np.where(np.abs(lags) > _DISTINCT_LAG, scores, -np.inf))
    if scores[best] > max(_MIN_SCORE_ELSEWHERE, 2 * here):
        return _lag_sign(lags[best])
    if here < _min_score(sentences.timeline, speech, contours):
        return "its pauses are not where the words' times put them"
    return None


def _late_start(line: Timeline, contours: Contours) -> str | None:
    """The first words fall where there is no voice, and the voice goes on as long after the last."""
    voiced = np.flatnonzero(~np.isnan(contours.f0_hz)) * FRAME_SECONDS
    if not len(voiced):
        return None
    opens, closes = np.quantile(voiced, [_STRAY_SHARE, 1 - _STRAY_SHARE])
    is_late = (lag := opens - line.starts[0]) > _MIN_SILENT_LEAD and closes - line.ends.max() > lag / 2
    return _lag_sign(lag) if is_late and np.count_nonzero(line.starts < opens) >= _MIN_UNHEARD_WORDS else None


def _lag_sign(lag: float) -> str:
    return f"its speech comes about {abs(lag):.0f} s {'after' if lag > 0 else 'before'} the words' times"


def _min_score(line: Timeline, speech: Floats, contours: Contours) -> float:
    """The less that the times say about pauses, the less is asked. Captions' few pauses are lost under noise."""
    pauses = np.count_nonzero(np.diff((speech < 0.5).astype(int)) == 1)
    if _has_word_pauses(line):
        return _MIN_SCORE_BY_WORDS * (pauses >= _MIN_PAUSES_BY_WORDS)
    if np.count_nonzero(line.measured) >= _MIN_PAUSES_BY_CAPTIONS and Silences(contours):
        return _MIN_SCORE_BY_CAPTIONS
    return _MIN_SCORE_BY_STARTS * (pauses >= _MIN_PAUSES_BY_STARTS)


def _has_word_pauses(line: Timeline) -> bool:
    return line.word_level and not np.isnan(line.pauses).all()


def _speech(sentences: Sentences) -> tuple[int, Floats]:
    """From the step of the first word on, the share of each step in which someone speaks."""
    line = sentences.timeline
    following = np.append(line.starts[1:], line.ends[-1])
    pauses = np.nan_to_num(line.pauses)
    if not _has_word_pauses(line):
        # Where in a caption its spare time lies is unknown, but a mark before the next one tells of a pause.
        usual = np.array([_usual_pause(word.text) for word in sentences.spoken])
        ends_caption = ~np.isnan(shifted(np.array([word.start for word in sentences.spoken], dtype=float), 1))
        pauses = np.where(line.measured | (pauses > _LONG_PAUSE), pauses, usual * ends_caption)
    edges = np.maximum.accumulate(np.stack([line.starts, following - pauses], axis=1).ravel())
    spoken = np.append(0, np.cumsum(np.diff(edges) * (np.arange(len(edges) - 1) % 2 == 0)))
    first = int(edges[0] / _STEP)
    return first, np.diff(np.interp(np.arange(first, edges[-1] / _STEP) * _STEP, edges, spoken)) / _STEP


def _usual_pause(word: str) -> float:
    return _USUAL_SENTENCE_PAUSE if has_final_mark(word) else _USUAL_COMMA_PAUSE * (word[-1] in ",;:")


def _band(values: Floats) -> Floats:
    def smoothed(steps: int) -> Floats:
        window = np.ones(steps)
        return np.asarray(np.convolve(values, window, "same") / np.convolve(np.ones(len(values)), window, "same"))

    return np.asarray(smoothed(_SHORTEST_STEPS) - smoothed(_LONGEST_STEPS))
