"""The JSON transcript of Podcasting 2.0."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import RawTranscript, Segment, number, speaker_name, text_of
from speechseg.io.readers.reader import Reader


def recognises(data: Any) -> bool:
    segments = data.get("segments") if isinstance(data, dict) else None
    return isinstance(segments, list) and any(isinstance(one, dict) and "body" in one for one in segments)


def read(data: Any) -> list[RawTranscript]:
    segments = [
        Segment(
            text_of(one.get("body")),
            number(one.get("startTime")),
            number(one.get("endTime")),
            speaker_name(one.get("speaker")),
        )
        for one in data["segments"]
    ]
    return [RawTranscript(segments)]


READER = Reader("Podcasting 2.0", (".json",), recognises, read, takes="json")
