"""Captions on a broadcaster's clock, which starts a programme at 01:00:00 or 10:00:00."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import AudioSource, Document
from speechseg.core.transcript import Seconds

_HOUR = 3600
_SLACK = 2.0


def starts_late(document: Document) -> bool:
    return next((word.start for word in document.words if word.start is not None), 0) >= _HOUR


def on_audio_clock(document: Document, audio: AudioSource) -> Document:
    """Without the whole hours before its first word, where only that makes it fit the audio."""
    from speechseg.audio.load import duration_of

    starts = [word.start for word in document.words if word.start is not None]
    hours, duration = int(min(starts) // _HOUR), duration_of(audio)
    if not max(starts) - hours * _HOUR <= duration + _SLACK < max(starts):
        return document

    def earlier(time: Seconds) -> Seconds:
        return round(max(0.0, time - hours * _HOUR), 6)

    words = tuple(
        replace(word, start=word.start and earlier(word.start), end=word.end and earlier(word.end))
        for word in document.words
    )
    cuts = tuple((earlier(start), earlier(end)) for start, end in document.cuts)
    warning = f"its times start at {hours:02}:00:00 and do not match {audio.name}, so that offset was taken off"
    return replace(document, words=words, cuts=cuts).with_warnings(warning)
