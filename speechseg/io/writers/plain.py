"""Plain text: a paragraph a line, with blank lines between."""

from __future__ import annotations

from speechseg.document import Transcript
from speechseg.io.writers.clock import stamps


def write(transcript: Transcript, timestamps: bool) -> str:
    rows = zip(stamps(transcript, timestamps), transcript.labels, transcript.paragraphs, strict=True)
    return "\n\n".join(stamp + label + paragraph.text for stamp, label, paragraph in rows) + "\n"
