"""All that the command prints. Messages go to standard error, which leaves standard output to results."""

from __future__ import annotations

import logging
import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_PREFIXES = {logging.WARNING: "warning: ", logging.ERROR: "error: "}


def say(message: str) -> None:
    # A file's name or words must not steer the terminal.
    print(_CONTROL.sub("?", message), file=sys.stderr, flush=True)


def emit(content: str | bytes) -> None:
    """A result, as UTF-8 whatever the locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    sys.stdout.buffer.flush()


def show_log() -> None:
    logger = logging.getLogger("speechseg")
    logger.setLevel(logging.DEBUG)
    logger.handlers = [_Terminal()]
    logger.propagate = False


class _Terminal(logging.Handler):
    """Progress becomes a bar on a terminal, and elsewhere a line at each tenth."""

    _bar: Progress | None = None
    _tenths = -1

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.INFO:
            say(_PREFIXES.get(record.levelno, "") + record.getMessage())
        elif progress := getattr(record, "progress", None):
            if sys.stderr.isatty():
                self._draw(progress.title, progress.share, progress.remark)
            elif progress.in_lines:
                self._write(progress.title, progress.share, progress.remark)

    def _write(self, title: str, share: float | None, remark: str) -> None:
        if share is None:
            self._tenths = -1
        elif remark and int(10 * share) > self._tenths:
            self._tenths = int(10 * share)
            say(f"{title}: {share:.0%}, {remark}")

    def _draw(self, title: str, share: float | None, remark: str) -> None:
        bar = self._bar = self._bar or _started_bar()
        bar.update(bar.task_ids[0], description=title, completed=share, remark=remark)
        if share is None:
            bar.stop()
            self._bar = None


def _started_bar() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    title, remark = TextColumn("{task.description}", markup=False), TextColumn("{task.fields[remark]}", markup=False)
    columns = (title, BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), remark)
    bar = Progress(*columns, console=Console(stderr=True), transient=True, speed_estimate_period=1800)
    bar.add_task("", total=1.0, remark="")
    bar.start()
    return bar
