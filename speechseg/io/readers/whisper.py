"""Segments with optional words: Whisper, WhisperX, whisper-timestamped and OpenAI's API."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice
from typing import Any

from speechseg.core.transcript import Word, join_words
from speechseg.io.raw import RawTranscript, Segment, number, speaker_name, text_of, without_lone_speaker
from speechseg.io.readers.clock import in_seconds
from speechseg.io.readers.reader import Reader
from speechseg.text.matching import letters, retime
from speechseg.text.tokens import as_words

_API_KEYS = {"text", "task", "language", "languages", "duration", "words", "usage", "logprobs", "type", "x_groq"}


def recognises(data: Any) -> bool:
    if isinstance(data, list):
        keys = data[0].keys() if data and isinstance(data[0], dict) else set()
        return {"text", "start", "end"} <= keys or {"text", "words"} <= keys or "word" in keys
    # An SDK writes every field of its class, and null where the answer had none.
    given = {key for key, value in data.items() if value is not None and not str(key).startswith("_")}
    is_segment = {"text", "start", "end"} <= data.keys()
    return "segments" in data or "word_segments" in data or is_segment or ("text" in data and given <= _API_KEYS)


def read(data: Any) -> list[RawTranscript]:
    if isinstance(data, list):
        segments = segments_of([{"words": data}] if "word" in data[0] else data)
        # A bare list does not say who wrote it, and AssemblyAI counts milliseconds.
        segments = list(in_seconds(segments))
    elif data.get("segments") and data.get("words"):
        segments = _with_words_listed_apart(data)
    else:
        whole = {**data, "words": data.get("words") or data.get("word_segments")}
        segments = segments_of(data.get("segments") or [whole])
    return [RawTranscript(without_lone_speaker(segments))]


def segments_of(parts: Any) -> list[Segment]:
    return [segment for part in parts for segment in _word_segments(part, _words(part))]


def _with_words_listed_apart(data: Any) -> list[Segment]:
    """OpenAI's API gives the text three times: whole, in segments, and as words without punctuation."""
    pieces, parts = _words({"words": data["words"]}), data["segments"]
    own = [as_words(text_of(part.get("text"))) for part in parts]
    written = [word for words in own for word in words]
    heard, whole = letters(join_words(pieces)), text_of(data.get("text"))
    if not written or (letters(join_words(written)) == heard and letters(whole) not in (heard, "")):
        # Someone corrected the whole text, and not the segments.
        return _word_segments({"text": whole}, pieces)
    timed, segments = iter(retime(written, pieces).words), []
    for part, words in zip(parts, own, strict=True):
        speaker = speaker_name(part.get("speaker"))
        said = [replace(word, speaker=speaker or word.speaker) for word in islice(timed, len(words))]
        segments += _word_segments(part, said)
    return segments


def _word_segments(part: Any, words: list[Word]) -> list[Segment]:
    text = text_of(part.get("text")).strip() or " ".join(word.text for word in words)
    start, end = number(part.get("start")), number(part.get("end"))
    return timed_segments(text, words, start, end, speaker_name(part.get("speaker")))


def _words(part: Any) -> list[Word]:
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
    return [word for word in words if word.text != "[*]"]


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
