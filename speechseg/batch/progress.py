"""Logging how far a long job has come. The command line draws these records as a bar."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_log = logging.getLogger(__name__)
_LOSSES_AVERAGED = 200


@contextmanager
def progress(title: str, shown: bool = True) -> Iterator[Callable[[float, str], None]]:
    """Yield a function that takes the share done and a remark. A share of None ends the bar."""

    def advance(share: float | None, remark: str) -> None:
        if shown:
            _log.debug("%s %s", title, remark, extra={"progress": (title, share, remark)})

    advance(0.0, "")
    try:
        yield advance
    finally:
        advance(None, "")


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
