"""Plain text. Blank lines part its own paragraphs; other line ends are only wrapping."""

from __future__ import annotations

from statistics import median

from speechseg.io.raw import RawTranscript, Segment
from speechseg.io.readers.labels import with_named_speakers
from speechseg.io.readers.pieces import with_turn_marks
from speechseg.io.readers.reader import Reader

_WIDER_THAN_ANY_WRAPPING = 200


def read(text: str) -> list[RawTranscript]:
    return [RawTranscript(with_turn_marks(with_named_speakers(lines_of(text))))]


def lines_of(text: str) -> list[Segment]:
    lines = text.replace("\u2029", "\n\n").strip().split("\n")
    # Word processors save a paragraph as one long line, with no blank line after it.
    line_is_paragraph = all(map(str.strip, lines)) and median(map(len, lines)) > _WIDER_THAN_ANY_WRAPPING
    return [
        Segment(line, opens_paragraph=line_is_paragraph or not before.strip())
        for before, line in zip(["", *lines], lines, strict=False)
        if line.strip()
    ]


READER = Reader("plain text", (".txt", ".lab"), lambda text: True, read, role="text")
