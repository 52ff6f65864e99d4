"""SRT and WebVTT, which differ too little to read apart."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html.entities import html5
from itertools import pairwise

from speechseg.io.raw import RawTranscript, Segment
from speechseg.io.readers.labels import with_named_speakers
from speechseg.io.readers.reader import Reader

_CLOCK = r"(?:\d{1,6}:)?\d{1,3}:\d{1,2}(?:[.,:]\d{1,6})?"
_TIMING = re.compile(rf"\s*+({_CLOCK})\s*+-{{1,3}}>\s*+({_CLOCK})")
_DAMAGED_TIMING = re.compile(r"\s*+-?\d+:[-\d:.,]*+\s*+-->|[-\d:.,\s]*+-->\s*+\d+:\d")
_VTT_PIECE = re.compile(rf"<v(?:\.[\w.-]+)?\s([^<>]*)>|<({_CLOCK})>")
_STYLING = re.compile(
    r"<rt>[^<]*</rt>|</?(?:[biuscv]|font|lang|ruby|span)(?:\.[^<>\s]*|\s+[\w-]+=[^<>]*)?>|<lang [\w-]+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"<br\s?/?>|\\[Nh]", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\w{1,7}|\w{2,8});")
_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_BRIDGE_SECONDS = 0.05


@dataclass(frozen=True)
class _Block:
    start: float | None
    end: float | None
    lines: list[str]


def _is_vtt(text: str) -> bool:
    return text.lstrip().startswith("WEBVTT")


def _has_timing_lines(text: str) -> bool:
    return any(map(_TIMING.match, [line for line in text[:4000].split("\n") if line.strip()][:12]))


def read(text: str) -> list[RawTranscript]:
    blocks = [block for block in _blocks(text, _is_vtt(text)) if block.lines]
    segments = [segment for block in _unrolled(blocks) for segment in _segments(block)]
    if not any(segment.speaker for segment in segments):
        segments = with_named_speakers(segments, labels_repeat=True)
    return [RawTranscript(segments, shown_by_time=True)]


def _seconds(clock: str) -> float:
    whole, _, fraction = clock.replace(",", ".").partition(".")
    parts = whole.split(":")
    if len(parts) == 4:
        fraction = parts.pop()
    total = sum(int(part) * 60**power for power, part in enumerate(reversed(parts)))
    return round(total + float(f"0.{fraction or 0}"), 6)


def _blocks(text: str, is_vtt: bool) -> Iterator[_Block]:
    """Cues are found by their timing lines, as blank lines are often missing or doubled."""
    lines = text.split("\n")
    timings = [index for index, line in enumerate(lines) if _TIMING.match(line) or _DAMAGED_TIMING.match(line)]
    for index, following in pairwise([*timings, len(lines)]):
        body = lines[index + 1 : following]
        if following < len(lines):
            body = _without_identifier(body, is_vtt)
        kept, in_aside = [], False
        for before, line in pairwise(["timing", *body]):
            if not before.strip():
                in_aside = is_vtt and bool(_ASIDE.match(line))
            if line.strip() and not in_aside:
                kept.append(line.strip())
        timing = _TIMING.match(lines[index])
        yield _Block(_seconds(timing[1]), _seconds(timing[2]), kept) if timing else _Block(None, None, kept)


def _without_identifier(body: list[str], is_vtt: bool) -> list[str]:
    """Drop the next cue's number or name from the end of this cue's lines."""
    filled = [index for index, line in enumerate(body) if line.strip()]
    if not filled:
        return body
    last = filled[-1]
    stands_apart = last > 0 and not body[last - 1].strip()
    touches_timing = last == len(body) - 1
    if body[last].strip().isdigit():
        is_identifier = (stands_apart and len(filled) > 1) or (touches_timing and (stands_apart or not is_vtt))
    else:
        is_identifier = is_vtt and stands_apart and touches_timing
    return body[:last] if is_identifier else body


def _plain(line: str) -> str:
    return _STYLING.sub("", _VTT_PIECE.sub("", line)).strip()


def _unrolled(blocks: list[_Block]) -> list[_Block]:
    """In rolling captions a cue shows the line before again, above its own. Its own may be a true repeat."""
    repeated = [0]
    for previous, block in pairwise(blocks):
        shown, lines = [_plain(line) for line in previous.lines[-3:]], [_plain(line) for line in block.lines[:4]]
        is_bridge = block.start is not None and block.end is not None and 0 < block.end - block.start < _BRIDGE_SECONDS
        most = min(len(shown), len(lines) - (not is_bridge))
        repeated.append(next((count for count in range(most, 0, -1) if lines[:count] == shown[-count:]), 0))
    has_word_times = any("<c>" in line for block in blocks for line in block.lines)
    if not has_word_times and sum(map(bool, repeated)) < max(2, len(blocks) / 2):
        return blocks
    fresh = [replace(block, lines=block.lines[count:]) for block, count in zip(blocks, repeated, strict=False)]
    # A rolling line stays on screen through the silence after it, so its end says nothing.
    return [replace(block, end=None) if any(repeated) else block for block in fresh if block.lines]


def _segments(block: _Block) -> list[Segment]:
    """One cue for each voice and each inline time."""
    pieces = _VTT_PIECE.split(" ".join(block.lines))
    segments: list[Segment] = []
    start, speaker, open_word = block.start, None, False
    for voice, clock, marked_up in zip([None, *pieces[1::3]], [None, *pieces[2::3]], pieces[::3], strict=True):
        if voice:
            speaker, open_word = " ".join(_unescaped(voice).split()) or None, False
        start = _seconds(clock) if clock else start
        text = _unescaped(_STYLING.sub("", _LINE_BREAK.sub(" ", marked_up)))
        if open_word and text[:1].strip():
            segments[-1], start = replace(segments[-1], text=segments[-1].text + text), None
        elif text.strip():
            segments.append(Segment(text, start, None, speaker))
            start = None
        if text:
            open_word = not text[-1].isspace()
    if segments:
        segments[-1] = replace(segments[-1], end=block.end)
    return segments


def _unescaped(text: str) -> str:
    # Only whole entities: html.unescape alone would turn "R&D&copy" into a symbol.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]) if _is_entity(entity[0]) else entity[0], text)


def _is_entity(candidate: str) -> bool:
    return candidate[1] == "#" or candidate[1:] in html5


VTT_READER = Reader("WebVTT", (".vtt",), _is_vtt, read)
SRT_READER = Reader("SRT", (".srt",), _has_timing_lines, read)
