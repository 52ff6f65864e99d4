"""Logging how far a long job has come. The command line draws these records as a bar."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

_log = logging.getLogger(__name__)
_LOSSES_AVERAGED = 200


class Progress(NamedTuple):
    """A log record's `progress`."""

    title: str
    share: float | None
    """None ends the bar."""
    remark: str
    in_lines: bool
    """Whether it is worth plain lines where no bar can be drawn."""


@contextmanager
def progress(title: str, shown: bool = True, in_lines: bool = False) -> Iterator[Callable[[float, str], None]]:
    """Yield a function that takes the share done and a remark."""

    def advance(share: float | None, remark: str) -> None:
        if shown:
            _log.debug("%s %s", title, remark, extra={"progress": Progress(title, share, remark, in_lines)})

    advance(0.0, "")
    try:
        yield advance
    finally:
        advance(None, "")


@contextmanager
def audio_progress(title: str, duration: float) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the seconds of audio that are done."""

    def reached(seconds: float) -> None:
        done = min(seconds, duration)
        advance(done / duration, f"{done:.0f} of {duration:.0f} s")

    with progress(title, in_lines=True) as advance:
        reached(0)
        yield reached


@contextmanager
def reporter(title: str) -> Iterator[Callable[[float, float], None]]:
    """For training: also a line at each tenth."""
    losses: deque[float] = deque(maxlen=_LOSSES_AVERAGED)
    tenths = 0

    def report(share: float, loss: float) -> None:
        nonlocal tenths
        losses.append(loss)
        remark = f"loss {sum(losses) / len(losses):.4f}"
        advance(share, remark)
        if int(share * 10) > tenths:
            tenths = int(share * 10)
            _log.info("%s: %.0f%%, %s", title, 100 * share, remark)

    with progress(title) as advance:
        yield report
