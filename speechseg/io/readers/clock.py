"""Times as transcripts write them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from speechseg.core.transcript import Seconds
from speechseg.io.raw import Segment
from speechseg.text.tokens import count_words

CLOCK = r"(?:\d{1,6}:)?\d{1,3}:\d{1,2}(?:[.,:;]\d{1,6})?"
# A timecode does not state its rate, and the highest usual one keeps frames in order.
_FRAMES_PER_SECOND = 30
# No speaker takes this many seconds over a word, or so few milliseconds.
_PACE_BETWEEN_UNITS = 60


def seconds(clock: str) -> Seconds:
    """Of `1:02:03.5`, `02:03,5`, `3.5s`, or a timecode such as `01:02:03:12`."""
    whole, _, fraction = clock.removesuffix("s").replace(",", ".").partition(".")
    parts = whole.replace(";", ":").split(":")
    rest = float(f"0.{fraction or 0}")
    if len(parts) == 4:
        last = parts.pop()
        is_frame = len(last) == 2 and int(last) < _FRAMES_PER_SECOND
        rest = int(last) / _FRAMES_PER_SECOND if is_frame else float(f"0.{last}")
    return round(sum(int(part) * 60**power for power, part in enumerate(reversed(parts))) + rest, 6)


def is_precise(clock: str) -> bool:
    """`9:30` may be a time of day, a verse or a ratio. With hours or a fraction, it is a place in a recording."""
    return clock.count(":") != 1 or not clock.replace(":", "").isdecimal()


def are_milliseconds(segments: Sequence[Segment]) -> bool:
    """For formats that come in both units. The pace of speech tells them apart."""
    ends = [segment.start for segment in segments[1:]]
    paces = [
        (end - segment.start) / count_words(segment.text.split())
        for segment, following in zip(segments, [*ends, None], strict=False)
        if segment.start is not None and (end := segment.end or following) and end > segment.start
    ]
    return bool(paces) and median(paces) > _PACE_BETWEEN_UNITS


def from_milliseconds(segments: Sequence[Segment]) -> list[Segment]:
    def scaled(time: float | None) -> Seconds | None:
        return None if time is None else round(time / 1000, 6)

    return [replace(segment, start=scaled(segment.start), end=scaled(segment.end)) for segment in segments]


def in_seconds(segments: Sequence[Segment]) -> Sequence[Segment]:
    return from_milliseconds(segments) if are_milliseconds(segments) else segments
