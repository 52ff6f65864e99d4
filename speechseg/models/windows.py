"""Sentence windows for a transformer (Abbasi et al., section 3)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Tokens: TypeAlias = Sequence[int]
_HEAD_SHARE = 0.625


@dataclass(frozen=True)
class SpecialTokens:
    opening: int
    closing: int
    sentence: int
    padding: int


@dataclass(frozen=True)
class Window:
    """Sentences `start` to `stop`, of which the first `scored` get a prediction."""

    start: int
    stop: int
    scored: int


@dataclass(frozen=True)
class Overlap:
    """A stride that follows the sentences' lengths: about this share of a window's scored tokens is read again."""

    share: float


Stride: TypeAlias = int | Overlap | None


def shorten(tokens: Tokens, limit: int) -> list[int]:
    """Drop the middle of a long sentence: both of its ends bear on a paragraph break."""
    if len(tokens) <= limit:
        return list(tokens)
    head = round(limit * _HEAD_SHARE)
    return [*tokens[:head], *tokens[len(tokens) - (limit - head) :]]


def plan_windows(lengths: Sequence[int], capacity: int, stride: Stride = None) -> list[Window]:
    """Cover sentences of these token counts with windows of at most `capacity` tokens.

    Without a stride this is the paper's SP, also used in training: windows share one sentence.
    With a number it is SS-k. A window's last sentence is only context, unless it ends the document.
    """
    windows: list[Window] = []
    start = 0
    while start < len(lengths):
        stop, used = start, 2
        while stop < len(lengths) and used + lengths[stop] + 1 <= capacity:
            used += lengths[stop] + 1
            stop += 1
        if stop == len(lengths):
            return [*windows, Window(start, stop, stop - start)]
        scored = stop - start - 1
        if scored < 1:
            raise ValueError(f"a window of {capacity} tokens cannot hold two sentences")
        windows.append(Window(start, stop, scored))
        start += _step(lengths[start : start + scored], stride)
    return windows


def _step(scored: Sequence[int], stride: Stride) -> int:
    if stride is None:
        return len(scored)
    if isinstance(stride, Overlap):
        reached = np.cumsum(np.add(scored, 1))
        stride = 1 + int(np.abs(reached - (1 - stride.share) * reached[-1]).argmin())
    return max(1, min(stride, len(scored) - 1))


def pack(windows: Sequence[Sequence[Tokens]], special: SpecialTokens) -> dict[str, NDArray[np.int64]]:
    """The encoder's inputs for a batch: token ids, their mask, and where each sentence token stands."""
    rows, marks = [], []
    for sentences in windows:
        row, positions = [special.opening], []
        for tokens in sentences:
            row += [*tokens, special.sentence]
            positions.append(len(row) - 1)
        rows.append([*row, special.closing])
        marks.append(positions)
    return {
        "ids": _padded(rows, special.padding),
        "mask": _padded([[1] * len(row) for row in rows], 0),
        "marks": _padded(marks, 0),
    }


def pack_pieces(
    windows: Sequence[tuple[Tokens, Sequence[int]]], special: SpecialTokens
) -> dict[str, NDArray[np.int64]]:
    """The same for the tagger, whose windows are pieces and the places among them that get tags."""
    rows = [[special.opening, *ids, special.closing] for ids, _ in windows]
    return {
        "ids": _padded(rows, special.padding),
        "mask": _padded([[1] * len(row) for row in rows], 0),
        "marks": _padded([[place + 1 for place in places] for _, places in windows], 0),
    }


def _padded(rows: Sequence[Sequence[int]], filler: int) -> NDArray[np.int64]:
    table = np.full((len(rows), max(map(len, rows))), filler, dtype=np.int64)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return table
