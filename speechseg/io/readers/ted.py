"""TED's transcript JSON: paragraphs of cues, each with its start in milliseconds."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import RawTranscript, Segment, number, text_of
from speechseg.io.readers.labels import with_named_speakers
from speechseg.io.readers.reader import Reader

# Where the paragraphs lie in the transcript endpoint, the GraphQL answer and a talk page's data.
_WRAPPERS = ("props", "pageProps", "transcriptData", "data", "translation")


def _paragraphs(data: Any) -> Any:
    for key in _WRAPPERS:
        if isinstance(data, dict) and key in data:
            data = data[key]
    return data.get("paragraphs") if isinstance(data, dict) else data


def recognises(data: Any) -> bool:
    paragraphs = _paragraphs(data)
    return isinstance(paragraphs, list) and any(isinstance(entry, dict) and "cues" in entry for entry in paragraphs)


def read(data: Any) -> list[RawTranscript]:
    segments = [
        Segment(text_of(segment["text"]), number(segment.get("time"), 0.001), opens_paragraph=index == 0)
        for paragraph in _paragraphs(data)
        for index, segment in enumerate(paragraph["cues"])
    ]
    return [RawTranscript(with_named_speakers(segments))]


READER = Reader("TED", (".json",), recognises, read, takes="json")
