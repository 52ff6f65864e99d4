"""What a writer may be given beside the transcript."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple


class TokenLimit(NamedTuple):
    most: int
    counter: Callable[[str], int]


@dataclass(frozen=True)
class Explanation:
    openings: list[list[int]]
    """The paragraphs' first sentences at each stop of a slider, from short to long. The middle one is the result."""
    contributions: dict[str, list[float | None]]
    """For each kind of evidence, what it adds to each gap's probability."""
    pauses: list[float | None]
    tracks: dict[str, list[float | None]]
    """F0 and intensity from the speaker's mean, every `track_step` seconds."""
    track_step: float
    mp3: bytes | None


@dataclass(frozen=True)
class Extras:
    timestamps: bool = False
    token_limit: TokenLimit | None = None
    explanation: Explanation | None = None
