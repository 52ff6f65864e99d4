"""What a writer may be given beside the transcript."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from speechseg.core.layers import Explanation
from speechseg.text.chunking import TokenLimits


@dataclass(frozen=True)
class Extras:
    timestamps: bool = False
    token_limits: TokenLimits | None = None
    explanation: Explanation | None = None
    link: str | None = None
    """The address of the recording's video."""
    cues: Literal["paragraph", "subtitle"] = "paragraph"
