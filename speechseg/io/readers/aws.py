"""Amazon Transcribe's JSON."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from speechseg.io.cues import Cue, Reading, merge_channels, number, speaker_name, text_of


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("results"), dict) and "transcripts" in data["results"]


def read(data: Any) -> list[Reading]:
    results = data["results"]
    channels = (results.get("channel_labels") or {}).get("channels") or [results]
    if not any(channel.get("items") for channel in channels):
        return [Reading([Cue(text_of(part["transcript"])) for part in results["transcripts"]])]
    # Older jobs list the speakers apart from the words, by start time.
    speakers = {
        item["start_time"]: item["speaker_label"]
        for segment in (results.get("speaker_labels") or {}).get("segments", ())
        for item in segment["items"]
    }
    return [Reading(merge_channels(_cues(channel, speakers) for channel in channels))]


def _cues(channel: Any, speakers: dict[str, str]) -> list[Cue]:
    cues: list[Cue] = []
    for item in channel["items"]:
        text = text_of(item["alternatives"][0]["content"])
        if item.get("type") == "punctuation" and cues:
            cues[-1] = replace(cues[-1], text=cues[-1].text + text)
        else:
            label = item.get("speaker_label") or speakers.get(item.get("start_time")) or channel.get("channel_label")
            cues.append(Cue(text, number(item.get("start_time")), number(item.get("end_time")), speaker_name(label)))
    return cues
