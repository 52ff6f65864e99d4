"""Segments with optional words: Whisper, WhisperX, whisper-timestamped and OpenAI's API."""

from __future__ import annotations

from typing import Any

from speechseg.core.transcript import Word
from speechseg.io.raw import RawTranscript, Segment, number, speaker_name, text_of, without_lone_speaker
from speechseg.io.readers.reader import Reader
from speechseg.text.matching import retime
from speechseg.text.tokens import as_words


def recognises(data: Any) -> bool:
    if isinstance(data, list):
        keys = data[0].keys() if data and isinstance(data[0], dict) else set()
        return {"text", "start", "end"} <= keys or {"text", "words"} <= keys or "word" in keys
    return "segments" in data or "word_segments" in data or ("text" in data and data.keys() <= _API_KEYS)


_API_KEYS = {"text", "task", "language", "duration", "words", "usage"}


def read(data: Any) -> list[RawTranscript]:
    if isinstance(data, list):
        parts = [{"words": data}] if "word" in data[0] else data
    elif data.get("segments") and not data.get("words"):
        parts = data["segments"]
    else:
        # OpenAI's API lists the words once for the whole text, without punctuation.
        parts = [{"text": data.get("text"), "words": data.get("words") or data.get("word_segments")}]
    return [RawTranscript(without_lone_speaker([segment for part in parts for segment in _word_segments(part)]))]


def _word_segments(part: Any) -> list[Segment]:
    start, end = number(part.get("start")), number(part.get("end"))
    # WhisperX's speakers flicker from word to word; the segment's is steadier.
    speaker = speaker_name(part.get("speaker"))
    words = [
        Word(
            text_of(word.get("word", word.get("text"))),
            number(word.get("start")),
            number(word.get("end")),
            speaker or speaker_name(word.get("speaker")),
        )
        for word in part.get("words") or ()
    ]
    # "[*]" is whisper-timestamped's mark for a hesitation.
    words = [word for word in words if word.text != "[*]"]
    text = text_of(part.get("text")).strip() or " ".join(word.text for word in words)
    return timed_segments(text, words, start, end, speaker)


def timed_segments(
    text: str, pieces: list[Word], start: float | None, end: float | None, speaker: str | None
) -> list[Segment]:
    """The words of `text`, which is the authority, on the times of its pieces."""
    if not text.strip() or all(piece.start is None for piece in pieces):
        return [Segment(text, start, end, speaker)]
    words = retime(as_words(text), pieces).words
    return [
        Segment(
            word.text,
            start if index == 0 and word.start is None else word.start,
            end if index == len(words) - 1 and word.end is None else word.end,
            word.speaker,
            space_after=None if index == len(words) - 1 else word.space_after,
        )
        for index, word in enumerate(words)
    ]


READER = Reader("Whisper", (".json",), recognises, read, takes="json")
