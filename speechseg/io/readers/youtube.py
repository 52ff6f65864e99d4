"""YouTube's json3 captions, and the lists that youtube-transcript-api and its like give."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from speechseg.io.raw import RawTranscript, Segment, number, span, text_of
from speechseg.io.readers.clock import in_seconds
from speechseg.io.readers.labels import with_named_speakers
from speechseg.io.readers.markup import Markup, unescaped
from speechseg.io.readers.reader import Reader


def recognises_json3(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("events"), list)


def read_json3(data: Any) -> list[RawTranscript]:
    segments: list[Segment] = []
    for event in data["events"]:
        parts = event.get("segs") or ()
        start, end = span(event.get("tStartMs"), event.get("dDurationMs"), 0.001)
        # Automatic captions time each word, and leave the line up long after it was said.
        if "wWinId" not in event and not any("tOffsetMs" in part for part in parts):
            segments.append(Segment("".join(text_of(part.get("utf8")) for part in parts), start, end))
            continue
        for index, part in enumerate(parts):
            text = text_of(part.get("utf8"))
            if index and text[:1].strip() and segments[-1].text[-1:].strip():
                segments[-1] = replace(segments[-1], text=segments[-1].text + text)
            else:
                segments.append(Segment(text, span(start, number(part.get("tOffsetMs", 0), 0.001))[1]))
    return [RawTranscript([replace(segment, text=unescaped(segment.text)) for segment in segments])]


def _transcripts(data: Any) -> list[Any]:
    if isinstance(data, dict):
        return [next((data[key] for key in ("snippets", "transcript", "content") if key in data), None)]
    # Its command line prints a list of transcripts, one for each video.
    return list(data) if data and isinstance(data[0], list) else [data]


def recognises_api(data: Any) -> bool:
    lines = _transcripts(data)[0]
    return isinstance(lines, list) and any(
        isinstance(line, dict) and "text" in line and line.keys() & {"duration", "dur"} for line in lines
    )


def read_api(data: Any) -> list[RawTranscript]:
    return [RawTranscript(_segments(lines), id=str(video)) for video, lines in enumerate(_transcripts(data), 1)]


def _segments(lines: Any) -> list[Segment]:
    # YouTube escapes its text, and then the XML that holds it.
    texts = [unescaped(text_of(line["text"])) for line in lines]
    markup = Markup.of(" ".join(texts))
    segments = [
        Segment(markup.strip(text), *span(line.get("start", line.get("offset")), line.get("duration", line.get("dur"))))
        for line, text in zip(lines, texts, strict=True)
    ]
    # The JavaScript libraries write `offset`, in seconds or in milliseconds.
    return with_named_speakers(in_seconds(segments))


JSON3_READER = Reader("YouTube json3", (".json3",), recognises_json3, read_json3, takes="json")
API_READER = Reader("youtube-transcript-api", (".json",), recognises_api, read_api, takes="json")
