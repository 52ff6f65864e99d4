"""whisper.cpp's JSON, with or without tokens."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice
from typing import Any

from speechseg.core.transcript import Word
from speechseg.io.raw import RawTranscript, Segment, number, speaker_name, text_of, without_lone_speaker
from speechseg.io.readers.pieces import join_pieces, with_turn_marks
from speechseg.io.readers.reader import Reader
from speechseg.io.readers.whisper import timed_segments
from speechseg.text.matching import retime
from speechseg.text.tokens import as_words

_CONTROL_TOKEN = re.compile(r"\[_[A-Z]+_?\d*\]|<\|.*\|>")
_CLOCK_SLACK = 0.3


def cuts_characters(data: bytes) -> bool:
    """It writes UTF-8, but a token may end inside a character. Its reader joins the bytes again."""
    return b'"transcription"' in data and b'"tokens"' in data


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("transcription"), list)


def read(data: Any) -> list[RawTranscript]:
    entries = data["transcription"]
    parts = join_pieces(with_turn_marks(_whole_characters(entries)))
    tokens = [
        Word(token.text, token.start, token.end)
        for entry in entries
        for token in _on_segment_clock(_whole_characters(entry.get("tokens") or ()), entry)
    ]
    own = [as_words(part.text) for part in parts]
    timed = iter(retime([word for words in own for word in words], tokens).words if tokens else ())
    segments = []
    for part, words in zip(parts, own, strict=True):
        pieces = [replace(word, speaker=part.speaker) for word in islice(timed, len(words))]
        first, *rest = timed_segments(part.text, pieces, part.start, part.end, part.speaker)
        segments += [replace(first, opens_turn=part.opens_turn), *rest]
    return [RawTranscript(without_lone_speaker(segments))]


def _times(entry: Any) -> tuple[float | None, float | None]:
    offsets = entry.get("offsets") or {}
    return number(offsets.get("from"), 0.001), number(offsets.get("to"), 0.001)


def _whole_characters(entries: Any) -> list[Segment]:
    """An entry that ends inside a UTF-8 sequence is joined to the next."""
    pieces, pending, start = [], b"", None
    for entry in entries:
        text = text_of(entry.get("text"))
        if _CONTROL_TOKEN.fullmatch(text):
            continue
        start = start if pending else _times(entry)[0]
        pending += text.encode(errors="surrogateescape")
        decoded = pending.decode(errors="replace")
        if not decoded.endswith("\ufffd") or entry is entries[-1]:
            speaker = None if entry.get("speaker") == "?" else speaker_name(entry.get("speaker"))
            pieces.append(Segment(decoded, start, _times(entry)[1], speaker))
            pending = b""
        if entry.get("speaker_turn_next") is True:
            pieces.append(Segment("", opens_turn=True))
    return pieces


def _on_segment_clock(tokens: list[Segment], entry: Any) -> list[Segment]:
    """With --vad, segments are timed in the recording, but tokens in what is left of it without the silences."""
    start, end = _times(entry)
    if not tokens or start is None or end is None or (first := tokens[0].start) is None:
        return tokens
    last = tokens[-1].end or first
    if first >= start - _CLOCK_SLACK and last <= end + _CLOCK_SLACK:
        return tokens
    # Where a silence was cut from within the segment, nothing says between which words.
    is_whole = abs((last - first) - (end - start)) <= 2 * _CLOCK_SLACK

    def moved(time: float | None) -> float | None:
        return round(min(end, time - first + start), 3) if is_whole and time is not None else None

    return [replace(token, start=moved(token.start), end=moved(token.end)) for token in tokens]


READER = Reader("whisper.cpp", (".json",), recognises, read, takes="json")
