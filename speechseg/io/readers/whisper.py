"""Segments with optional words: Whisper, WhisperX, whisper-timestamped and OpenAI's API."""

from __future__ import annotations

from typing import Any

from speechseg.document import Word
from speechseg.io.cues import Cue, Reading, number, speaker_name, text_of, without_lone_speaker
from speechseg.io.matching import retime


def recognises(data: Any) -> bool:
    if isinstance(data, list):
        return bool(data) and isinstance(data[0], dict) and {"text", "start", "end"} <= data[0].keys()
    return "segments" in data or "word_segments" in data or ("text" in data and data.keys() <= _API_KEYS)


_API_KEYS = {"text", "task", "language", "duration", "words", "usage"}


def read(data: Any) -> list[Reading]:
    if isinstance(data, list):
        segments = data
    elif data.get("segments") and not data.get("words"):
        segments = data["segments"]
    else:
        # OpenAI's API lists the words once for the whole text, without punctuation.
        segments = [{"text": data.get("text"), "words": data.get("words") or data.get("word_segments")}]
    return [Reading(without_lone_speaker([cue for segment in segments for cue in _segment_cues(segment)]))]


def _segment_cues(segment: Any) -> list[Cue]:
    start, end = number(segment.get("start")), number(segment.get("end"))
    # WhisperX's speakers flicker from word to word; the segment's is steadier.
    speaker = speaker_name(segment.get("speaker"))
    words = [
        Word(
            text_of(word.get("word", word.get("text"))),
            number(word.get("start")),
            number(word.get("end")),
            speaker or speaker_name(word.get("speaker")),
        )
        for word in segment.get("words") or ()
    ]
    # "[*]" is whisper-timestamped's mark for a hesitation.
    words = [word for word in words if word.text != "[*]"]
    text = text_of(segment.get("text")).strip() or " ".join(word.text for word in words)
    return timed_cues(text, words, start, end, speaker)


def timed_cues(text: str, pieces: list[Word], start: float | None, end: float | None, speaker: str | None) -> list[Cue]:
    """The words of `text`, which is the authority, on the times of its pieces."""
    if not text.strip() or all(piece.start is None for piece in pieces):
        return [Cue(text, start, end, speaker)]
    words = retime(text.split(), pieces).words
    return [
        Cue(
            word.text,
            start if index == 0 and word.start is None else word.start,
            end if index == len(words) - 1 and word.end is None else word.end,
            word.speaker,
        )
        for index, word in enumerate(words)
    ]
