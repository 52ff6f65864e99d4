"""Times as transcripts write them, and the unit of those that state none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from statistics import median
from typing import Any

from speechseg.core.transcript import Seconds
from speechseg.io.raw import Segment, number
from speechseg.text.tokens import count_words

TIMECODE = r"\d{1,2}[:;]\d\d[:;]\d\d;\d\d"
# Programs that print milliseconds unrounded write "04,799.99999".
CLOCK = rf"(?:{TIMECODE}|(?:\d{{1,6}}:)?\d{{1,3}}:\d{{1,2}}(?:[.,:;]\d{{1,18}}(?:\.\d{{1,18}})?)?(?!\d))"
# A timecode does not state its rate, and the highest usual one keeps frames in order.
_FRAMES_PER_SECOND = 30
_NUMBER = r"\d{1,12}(?:\.\d{1,18})?"
_DURATION = re.compile(
    rf"(?:PT)?(?=\d)(?:({_NUMBER})h ?)?(?:({_NUMBER})m(?!s) ?)?(?:({_NUMBER}) ?s(?:ec)? ?)?(?:({_NUMBER}) ?ms)?",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
# A word takes about 0.35 s. Each unit is taken where a word takes fewer of it than this.
_UNITS = ((10, 1.0), (70, 1e-2), (50_000, 1e-3), (1.1e6, 1e-6), (4e7, 1e-7), (float("inf"), 1e-9))
_FEW_WORDS = 4
_MAX_SHARE_OF_PAUSE = 5


def seconds(clock: str) -> Seconds:
    """Of `1:02:03.5`, `02:03,5`, `02:03:500`, `3.5s`, or a timecode such as `01:02:03:12`."""
    whole, _, fraction = clock.removesuffix("s").replace(",", ".").partition(".")
    parts = whole.replace(";", ":").split(":")
    rest = float(f"0.{fraction.replace('.', '') or 0}")
    if len(parts) == 4 or (len(parts) == 3 and len(parts[2]) > 2):
        last = parts.pop()
        is_frame = len(last) == 2 and int(last) < _FRAMES_PER_SECOND
        rest = int(last) / _FRAMES_PER_SECOND if is_frame else float(f"0.{last}")
    return round(sum(int(part) * 60**power for power, part in enumerate(reversed(parts))) + rest, 6)


def stated_seconds(value: Any) -> tuple[float | None, bool]:
    """A time, and whether it is known to be in seconds, as `"1.5s"`, `"PT1M2S"` and `{"seconds": 1}` are."""
    if isinstance(value, timedelta):
        return value.total_seconds(), True
    if isinstance(value, dict) and value.keys() <= {"seconds", "nanos"}:
        return (number(value.get("seconds")) or 0) + (number(value.get("nanos"), 1e-9) or 0), True
    if isinstance(value, dict):
        return number(value.get("relative")), True
    if (bare := number(value)) is not None or not isinstance(value, str):
        return bare, False
    if re.fullmatch(CLOCK, text := value.strip(" []")):
        return seconds(text), True
    if match := _DURATION.fullmatch(text):
        return sum(
            float(part or 0) * size for part, size in zip(match.groups(), (3600, 60, 1, 1e-3), strict=True)
        ), True
    try:
        moment = datetime.fromisoformat(text) if _DATE.match(text) else None
    except ValueError:
        return None, False
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() if moment else None, True


def is_precise(clock: str) -> bool:
    """`9:30` may be a time of day, a verse or a ratio. With hours or a fraction, it is a place in a recording."""
    return clock.count(":") != 1 or not clock.replace(":", "").isdecimal()


def pace_of(segments: Sequence[Segment]) -> tuple[float | None, int]:
    """The usual time that a word takes, and how many words that was measured on."""
    paces, total = [], 0
    words, end, following = 0, None, None
    for segment in reversed(segments):
        end = end if words else segment.end
        words += count_words(segment.text.split()) if segment.text.strip() else 0
        if (start := segment.start) is None:
            continue
        until = following if end is None else end
        if words == 1 and end is not None and following is not None and following > end:
            # Some recognisers give a word only the instant of its peak.
            until = min(following, start + _MAX_SHARE_OF_PAUSE * (end - start))
        if words and until is not None and until > start:
            paces.append((until - start) / words)
            total += words
        words, following = 0, start
    return (median(paces) if paces else None), total


def unit_of(segments: Sequence[Segment]) -> float | None:
    """The seconds in the unit of bare numbers, by the pace of speech. None if there is nothing to tell it by."""
    pace, words = pace_of(segments)
    if pace is None:
        return None
    unit = next(size for most, size in _UNITS if pace < most or size == 1e-9)
    are_whole = not any((segment.start or 0) % 1 or (segment.end or 0) % 1 for segment in segments)
    is_clear = (are_whole and words >= 2 * _FEW_WORDS) if unit == 1e-2 else (are_whole or words >= _FEW_WORDS)
    return unit if is_clear else 1.0


def scaled(segments: Sequence[Segment], unit: float) -> list[Segment]:
    return [replace(one, start=number(one.start, unit), end=number(one.end, unit)) for one in segments]


def in_seconds(segments: Sequence[Segment]) -> Sequence[Segment]:
    unit = unit_of(segments)
    return segments if unit in (None, 1.0) else scaled(segments, unit or 1.0)
