"""A document's contours, from the audio that goes with it or from a corpus's word statistics."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from speechseg.audio.contours import ANALYSIS_RATE, TrackerName, measure_contours
from speechseg.audio.errors import short_audio
from speechseg.audio.timecode import starts_late
from speechseg.core.document import AudioSource, Document, WordProsody
from speechseg.core.layers import FRAME_SECONDS, Contours
from speechseg.core.transcript import Seconds

_LONGEST_PAUSE_IN_SPEECH = 4.0


class MismatchedClock(Exception):
    """The transcript starts hours after the audio has ended."""


def extract_contours(document: Document, audio: AudioSource, trackers: Iterable[TrackerName]) -> list[Contours]:
    """One for each tracker, from one decoding. The document must have times."""
    starts = [word.start for word in document.words if word.start is not None]
    from speechseg.audio.load import open_waveform

    with open_waveform(audio, ANALYSIS_RATE) as waveform:
        if starts_late(document) and min(starts) > waveform.duration:
            # A clock of its own, such as the time of day, is no sign of a damaged file.
            raise MismatchedClock(f"it lasts {waveform.duration:.0f} s, and the first word is at {min(starts):.0f} s")
        if max(starts) > waveform.duration + max(2.0, 0.05 * max(starts)):
            raise short_audio(audio, f"{waveform.duration:.1f} s against {max(starts):.1f} s")
        speech = _speech_by_speaker(document)
        return [measure_contours(waveform, speech, tracker) for tracker in trackers]


def is_voiceless(contours: Contours) -> bool:
    return bool(np.isnan(contours.f0_hz).all())


def _speech_by_speaker(document: Document) -> list[list[tuple[Seconds, Seconds]]]:
    spans: dict[str | None, list[tuple[Seconds, Seconds]]] = defaultdict(list)
    for speaker, turn in groupby(document.words, key=lambda word: word.speaker):
        own: list[tuple[Seconds, Seconds]] = []
        words_since = 0
        for word in turn:
            for time in (word.start, word.end):
                if time is None:
                    continue
                if own and time - own[-1][1] < _LONGEST_PAUSE_IN_SPEECH + 0.5 * words_since:
                    own[-1] = (own[-1][0], time)
                else:
                    own.append((time, time))
                words_since = 0
            words_since += 1
        spans[speaker] += [(start, max(end, start + 0.3)) for start, end in own]
    return list(spans.values())


def contours_from_words(measures: Sequence[WordProsody]) -> Contours:
    """A straight line through each word, for corpora that publish statistics in place of audio."""
    count = int(max(word.end for word in measures) / FRAME_SECONDS) + 1
    contours = Contours(np.full(count, np.nan, np.float32), np.full(count, np.nan, np.float32), is_measured=False)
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
