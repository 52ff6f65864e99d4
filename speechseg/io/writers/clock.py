"""Times as people and caption files write them."""

from __future__ import annotations

from speechseg.core.transcript import Seconds, Transcript
from speechseg.errors import SpeechsegError


def clock(seconds: Seconds, decimal_mark: str | None = None) -> str:
    """HH:MM:SS, with milliseconds after `decimal_mark` if one is given."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    text = f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}"
    return text if decimal_mark is None else f"{text}{decimal_mark}{milliseconds:03}"


def short_clock(seconds: Seconds) -> str:
    """MM:SS, with the hours before it from the first hour on."""
    return clock(seconds).removeprefix("00:").removeprefix("0" if seconds >= 3600 else "")


def require_times(transcript: Transcript, format_name: str) -> None:
    if transcript.paragraphs[0].start is None:
        raise SpeechsegError(
            transcript.id,
            f"it has no times, which {format_name} needs",
            "Put its audio or a timed transcript beside it, or choose another format.",
        )
