"""A transcript as the blocks that every writer lays out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from speechseg.core.transcript import Paragraph, Transcript
from speechseg.io.writers.clock import clock


class Block(NamedTuple):
    stamp: str
    """`[00:01:23] `, or nothing."""
    label: str
    """`Name: ` where the speaker changes, or nothing."""
    paragraph: Paragraph

    @property
    def text(self) -> str:
        return self.label + self.paragraph.text


def blocks(transcript: Transcript, timestamps: bool = False) -> Iterator[Block]:
    for label, paragraph in zip(transcript.labels, transcript.paragraphs, strict=True):
        stamp = f"[{clock(paragraph.start)}] " if timestamps and paragraph.start is not None else ""
        yield Block(stamp, label, paragraph)
