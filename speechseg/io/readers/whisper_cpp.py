"""whisper.cpp's JSON, with or without tokens."""

from __future__ import annotations

import re
from typing import Any

from speechseg.core.transcript import Word
from speechseg.io.raw import RawTranscript, Segment, number, speaker_name, text_of, without_lone_speaker
from speechseg.io.readers.reader import Reader
from speechseg.io.readers.whisper import timed_segments

_CONTROL_TOKEN = re.compile(r"\[_[A-Z]+_?\d*\]|<\|.*\|>")
_CONTINUES_WORD = re.compile(r"[a-z.,?!;:'’%-]")


def cuts_characters(data: bytes) -> bool:
    """It writes UTF-8, but a token may end inside a character. Its reader joins the bytes again."""
    return b'"transcription"' in data and b'"tokens"' in data


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and isinstance(data.get("transcription"), list)


def read(data: Any) -> list[RawTranscript]:
    entries = data["transcription"]
    pieces = [piece for entry in entries for piece in _pieces(entry.get("tokens") or ())]
    parts = _pieces(entries)
    # With --max-len 1 a segment is a token, and may be part of a word; --split-on-word drops the spaces instead.
    spaced = sum(part.text[:1].isspace() for part in parts) > len(parts) / 2
    joined: list[Word] = []
    for part in parts:
        if joined and spaced and _CONTINUES_WORD.match(part.text):
            joined[-1] = Word(joined[-1].text + part.text, joined[-1].start, part.end, joined[-1].speaker)
        else:
            joined.append(part)
    if pieces and not any(part.speaker for part in joined):
        segments = timed_segments(" ".join(part.text for part in joined), pieces, None, None, None)
        if any(segment.start is not None for segment in segments):
            return [RawTranscript(segments)]
    return [
        RawTranscript(without_lone_speaker([Segment(part.text, part.start, part.end, part.speaker) for part in joined]))
    ]


def _pieces(entries: Any) -> list[Word]:
    """Entries as whole characters: one that ends inside a UTF-8 sequence is joined to the next."""
    pieces, pending, start = [], b"", None
    for entry in entries:
        text, offsets = text_of(entry.get("text")), entry.get("offsets") or {}
        if _CONTROL_TOKEN.fullmatch(text):
            continue
        start = start if pending else number(offsets.get("from"), 0.001)
        pending += text.encode(errors="surrogateescape")
        decoded = pending.decode(errors="replace")
        if not decoded.endswith("\ufffd") or entry is entries[-1]:
            speaker = None if entry.get("speaker") == "?" else speaker_name(entry.get("speaker"))
            pieces.append(Word(decoded, start, number(offsets.get("to"), 0.001), speaker))
            pending = b""
    return pieces


READER = Reader("whisper.cpp", (".json",), recognises, read, takes="json")
