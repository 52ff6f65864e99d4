"""YouTube's json3 captions, and the lists that youtube-transcript-api gives."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from speechseg.io.cues import Cue, Reading, number, span, text_of


def recognises_json3(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("events"), list)


def read_json3(data: Any) -> list[Reading]:
    cues: list[Cue] = []
    for event in data["events"]:
        segments = event.get("segs") or ()
        start, end = span(event.get("tStartMs"), event.get("dDurationMs"), 0.001)
        # Automatic captions time each word, and leave the line up long after it was said.
        if "wWinId" not in event and not any("tOffsetMs" in segment for segment in segments):
            cues.append(Cue("".join(text_of(segment.get("utf8")) for segment in segments), start, end))
            continue
        for index, segment in enumerate(segments):
            text = text_of(segment.get("utf8"))
            if index and text[:1].strip() and cues[-1].text[-1:].strip():
                cues[-1] = replace(cues[-1], text=cues[-1].text + text)
            else:
                cues.append(Cue(text, span(start, number(segment.get("tOffsetMs", 0), 0.001))[1]))
    return [Reading(cues)]


def _transcripts(data: Any) -> list[Any]:
    if isinstance(data, dict):
        return [data.get("snippets")]
    # Its command line prints a list of transcripts, one for each video.
    return list(data) if data and isinstance(data[0], list) else [data]


def recognises_api(data: Any) -> bool:
    lines = _transcripts(data)[0]
    return isinstance(lines, list) and any(
        isinstance(line, dict) and {"text", "duration"} <= line.keys() for line in lines
    )


def read_api(data: Any) -> list[Reading]:
    return [
        Reading(
            [Cue(text_of(line["text"]), *span(line.get("start"), line.get("duration"))) for line in lines],
            id=str(video),
        )
        for video, lines in enumerate(_transcripts(data), 1)
    ]
