"""The `00:00 Title` lines that video sites take."""

from __future__ import annotations

from speechseg.core.transcript import Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.writers.clock import require_times, short_clock
from speechseg.io.writers.extras import Extras
from speechseg.settings import one_line


def write(transcript: Transcript, extras: Extras) -> str:
    require_times(transcript, "a list of chapters")
    if not transcript.chapters:
        raise SpeechsegError(
            transcript.id, "it has no chapters to list", "Paragraph it with --chapters, or chapters=True."
        )
    lines, second = list[str](), -1
    for chapter in transcript.chapters:
        # YouTube ignores a list that does not start at zero and rise.
        second = max(second + 1, int(chapter.start or 0)) if lines else 0
        lines.append(f"{short_clock(second)} {one_line(chapter.title)}\n")
    return "".join(lines)
