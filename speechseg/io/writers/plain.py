"""Plain text: a paragraph a line, with blank lines between."""

from __future__ import annotations

from speechseg.core.document import Transcript
from speechseg.io.writers.clock import stamps
from speechseg.io.writers.extras import Extras


def write(transcript: Transcript, extras: Extras) -> str:
    rows = zip(stamps(transcript, extras.timestamps), transcript.labels, transcript.paragraphs, strict=True)
    return "\n\n".join(stamp + label + paragraph.text for stamp, label, paragraph in rows) + "\n"
