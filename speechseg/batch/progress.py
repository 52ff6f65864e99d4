"""Showing how far a long job has come."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from speechseg.cli.terminal import say


@contextmanager
def progress(title: str, shown: bool = True) -> Iterator[Callable[[float, str], None]]:
    """Yield a function that takes the share done and a remark. The bar is drawn on a terminal alone."""
    if not (shown and sys.stderr.isatty()):
        yield lambda share, remark: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    name, remarks = TextColumn(title, markup=False), TextColumn("{task.fields[remark]}", markup=False)
    columns = (name, BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), remarks)
    with Progress(*columns, console=Console(stderr=True), transient=True, speed_estimate_period=1800) as bar:
        task = bar.add_task(title, total=1.0, remark="")
        yield lambda share, remark: bar.update(task, completed=share, remark=remark)


@contextmanager
def reporter(title: str) -> Iterator[Callable[[float, float], None]]:
    """For training: a bar on a terminal, and a line at each tenth for a log."""
    losses: list[float] = []
    tenths = 0

    def report(share: float, loss: float) -> None:
        nonlocal tenths
        losses.append(loss)
        remark = f"loss {sum(losses[-200:]) / len(losses[-200:]):.4f}"
        advance(share, remark)
        if int(share * 10) > tenths:
            tenths = int(share * 10)
            say(f"{title}: {share:.0%}, {remark}")

    with progress(title) as advance:
        yield report
