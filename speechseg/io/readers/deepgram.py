"""Deepgram's JSON for a recorded file."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import RawTranscript, Segment, merge_channels, number, speaker_name, text_of
from speechseg.io.readers.reader import Reader


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("results"), dict) and "channels" in data["results"]


def read(data: Any) -> list[RawTranscript]:
    channels = [_words(channel["alternatives"][0]) for channel in data["results"]["channels"]]
    is_one_of_several = sum(map(bool, channels)) > 1
    spoken = (_segments(words, index if is_one_of_several else None) for index, words in enumerate(channels))
    return [RawTranscript(merge_channels(spoken))]


def _words(best: Any) -> list[Any]:
    return best.get("words") or ([{"word": best["transcript"]}] if best.get("transcript") else [])


def _segments(words: list[Any], channel: int | None) -> list[Segment]:
    has_several_voices = len({text_of(word.get("speaker")) for word in words}) > 1

    def speaker(word: Any) -> str | None:
        if channel is None:
            return speaker_name(word.get("speaker"))
        # Each channel numbers its speakers from nought again.
        return f"Speaker {channel}-{text_of(word.get('speaker'))}" if has_several_voices else speaker_name(channel)

    return [
        Segment(
            text_of(word.get("punctuated_word") or word["word"]),
            number(word.get("start")),
            number(word.get("end")),
            speaker(word),
        )
        for word in words
    ]


READER = Reader("Deepgram", (".json",), recognises, read, takes="json")
