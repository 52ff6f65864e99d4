"""Amazon Transcribe's JSON."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from speechseg.io.raw import RawTranscript, Segment, merge_channels, number, speaker_name, text_of
from speechseg.io.readers.reader import Reader


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("results"), dict) and "transcripts" in data["results"]


def read(data: Any) -> list[RawTranscript]:
    results = data["results"]
    channels = (results.get("channel_labels") or {}).get("channels") or [results]
    if not any(channel.get("items") for channel in channels):
        return [RawTranscript([Segment(text_of(part["transcript"])) for part in results["transcripts"]])]
    # Older jobs list the speakers apart from the words, by start time.
    speakers = {
        item["start_time"]: item["speaker_label"]
        for part in (results.get("speaker_labels") or {}).get("segments", ())
        for item in part["items"]
    }
    return [RawTranscript(merge_channels(_segments(channel, speakers) for channel in channels))]


def _segments(channel: Any, speakers: dict[str, str]) -> list[Segment]:
    segments: list[Segment] = []
    for item in channel["items"]:
        text = text_of(item["alternatives"][0]["content"])
        if item.get("type") == "punctuation" and segments:
            segments[-1] = replace(segments[-1], text=segments[-1].text + text)
        else:
            label = item.get("speaker_label") or speakers.get(item.get("start_time")) or channel.get("channel_label")
            segments.append(
                Segment(text, number(item.get("start_time")), number(item.get("end_time")), speaker_name(label))
            )
    return segments


READER = Reader("AWS Transcribe", (".json",), recognises, read, takes="json")
