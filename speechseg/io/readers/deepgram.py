"""Deepgram's JSON for a recorded file."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import RawTranscript, Segment, merge_channels, number, speaker_name, text_of
from speechseg.io.readers.reader import Reader


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("results"), dict) and "channels" in data["results"]


def read(data: Any) -> list[RawTranscript]:
    channels = data["results"]["channels"]
    return [
        RawTranscript(
            merge_channels(_segments(channel, index, len(channels) > 1) for index, channel in enumerate(channels))
        )
    ]


def _segments(channel: Any, index: int, is_one_of_several: bool) -> list[Segment]:
    best = channel["alternatives"][0]
    return [
        Segment(
            text_of(word.get("punctuated_word") or word["word"]),
            number(word.get("start")),
            number(word.get("end")),
            # Each channel numbers its speakers from nought again.
            speaker_name(index if is_one_of_several else word.get("speaker")),
        )
        for word in best.get("words") or [{"word": best.get("transcript")}]
    ]


READER = Reader("Deepgram", (".json",), recognises, read, takes="json")
