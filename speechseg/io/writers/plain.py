"""Plain text: a paragraph a line, with blank lines between."""

from __future__ import annotations

from speechseg.core.transcript import Transcript
from speechseg.io.writers.blocks import blocks
from speechseg.io.writers.extras import Extras


def write(transcript: Transcript, extras: Extras) -> str:
    return "\n\n".join(block.stamp + block.text for block in blocks(transcript, extras.timestamps)) + "\n"
