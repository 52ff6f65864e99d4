"""Refusing a transcript that runs too long by its end alone, before the rest is read."""

from __future__ import annotations

from collections.abc import Sequence

from speechseg.core import limits
from speechseg.io.raw import Segment
from speechseg.io.readers.clock import pace_of

ENDING = 100
LONG = 10_000
"""Fewer entries than this are soon read whole."""
_USUAL_PACE = (0.1, 2.0)


def check_ending(segments: Sequence[Segment]) -> None:
    """Of a long transcript's last segments. It allows for repair, which drops a leap and times in a wrong unit."""
    starts = sorted(segment.start for segment in segments[-ENDING:] if segment.start is not None)
    pace, _ = pace_of(segments[-ENDING:])
    if len(starts) >= ENDING // 2 and pace is not None and _USUAL_PACE[0] <= pace <= _USUAL_PACE[1]:
        limits.check_duration("", starts[len(starts) // 2])
