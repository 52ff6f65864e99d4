"""How a format declares itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from speechseg.io.raw import RawTranscript

Role: TypeAlias = Literal["timed", "text", "speakers"]
"""What a file gives its recording: words with their times, the words as they should be written, or who speaks when."""


@dataclass(frozen=True)
class Reader:
    name: str
    suffixes: tuple[str, ...]
    """In lower case. A file of such a suffix is an input."""
    recognises: Callable[[Any], bool]
    read: Callable[[Any], list[RawTranscript]]
    takes: Literal["text", "json"] = "text"
    role: Role = "timed"
    shares_suffixes: bool = False
    """Other files have its suffixes too, so one in a folder is an input only if it is recognised."""
