"""speechseg's own JSON."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import FormatError, RawTranscript, Segment, number, text_of

FORMAT = "speechseg-transcript"
VERSION = 1


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and data.get("format") == FORMAT


def read(data: Any) -> list[RawTranscript]:
    if data["version"] > VERSION:
        raise FormatError(f"it has format version {data['version']}, from a later speechseg", "Upgrade speechseg.")
    segments = []
    for paragraph in data["paragraphs"]:
        speaker = text_of(paragraph.get("speaker")) or None
        words = [word for sentence in paragraph["sentences"] for word in sentence["words"]]
        segments += [
            Segment(text_of(word["text"]), number(word.get("start")), number(word.get("end")), speaker, index == 0)
            for index, word in enumerate(words)
        ]
    return [RawTranscript(segments)]
