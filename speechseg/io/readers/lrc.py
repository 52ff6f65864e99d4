"""LRC, the format of lyrics, which whisper.cpp writes too."""

from __future__ import annotations

import re
from dataclasses import replace

import regex

from speechseg.io.raw import RawTranscript, Segment
from speechseg.io.readers.clock import seconds
from speechseg.io.readers.cues import as_speech
from speechseg.io.readers.reader import Reader

_CLOCK = r"\d{1,4}:\d\d(?:[.:]\d{1,3})?"
# Before Python 3.11.5, `re` mismatches a possessive group that fails part of the way through.
_LINE = regex.compile(rf"\s*+((?:\[{_CLOCK}\]\s?(?=\[{_CLOCK}\]))*+\[{_CLOCK}\])(.*)")
_TAG = re.compile(r"\s*+\[([A-Za-z#]{1,12}):([^\]]*)\]\s*$")
_WORD_TIME = re.compile(rf"<({_CLOCK})>")
_OPENING = re.compile(r"\s*+\[(?:(?:a[rlu]|ti|by|id|[rv]e|length|offset|tool):[^\]\n]*|\d{1,4}:\d\d\.\d{1,3})\]")


def recognises(text: str) -> bool:
    return bool(_OPENING.match(text)) and any(map(_LINE.match, text[:4000].split("\n")))


def read(text: str) -> list[RawTranscript]:
    passages: list[tuple[float, list[Segment]]] = []
    # A positive offset shows the words sooner.
    offset = re.search(r"^\s*\[offset:\s*([-+]?\d{1,9})\]", text, re.MULTILINE | re.IGNORECASE)
    lead = int(offset[1]) / 1000 if offset else 0.0
    has_repeats = False
    for line in text.split("\n"):
        if match := _LINE.match(line):
            # A line with several times is sung at each of them.
            starts = [_time(clock, lead) for clock in re.findall(_CLOCK, match[1])]
            has_repeats |= len(starts) > 1
            passages += [(start, _segments(match[2], start, lead)) for start in starts]
        elif line.strip() and not _TAG.match(line):
            passages.append((passages[-1][0] if passages else 0.0, [Segment(line.strip())]))
    if has_repeats:
        passages.sort(key=lambda passage: passage[0])
    segments: list[Segment] = []
    for segment in (segment for _, own in passages for segment in own):
        if segment.text.strip():
            segments.append(segment)
        elif segments and segments[-1].end is None and (segment.start or 0) > (segments[-1].start or 0):
            # A time without text ends the text before it.
            segments[-1] = replace(segments[-1], end=segment.start)
    return [RawTranscript(as_speech(segments))]


def _time(clock: str, lead: float) -> float:
    minutes, _, rest = clock.partition(":")
    return round(max(0.0, seconds(f"{minutes}:{rest.replace(':', '.')}") - lead), 6)


def _segments(text: str, start: float, lead: float) -> list[Segment]:
    first, *rest = _WORD_TIME.split(text)
    segments = [Segment(first, start)] if first.strip() or not rest else []
    is_open = bool(first[-1:].strip())
    for clock, piece in zip(rest[::2], rest[1::2], strict=True):
        if is_open and piece[:1].strip() and piece.isascii():
            segments[-1] = replace(segments[-1], text=segments[-1].text + piece.rstrip())
        else:
            segments.append(Segment(piece.strip(), _time(clock, lead)))
        is_open = bool(piece[-1:].strip())
    return segments


READER = Reader("LRC", (".lrc",), recognises, read)
