"""Sizes past which input is refused at once, all well above a 12-hour recording."""

from __future__ import annotations

from speechseg.errors import SpeechsegError

MAX_TRANSCRIPT_BYTES = 512 * 2**20
MAX_WORDS = 1_000_000
MAX_HOURS = 48


def check_size(subject: object, size: int) -> None:
    if size > MAX_TRANSCRIPT_BYTES:
        raise SpeechsegError(
            subject,
            f"it is larger than the limit of {MAX_TRANSCRIPT_BYTES // 2**20} MB for a transcript",
            "Check that it is a transcript, or split it.",
        )


def check_words(subject: object, count: int) -> None:
    if count > MAX_WORDS:
        raise SpeechsegError(subject, f"it has more than the limit of {MAX_WORDS:,} words", "Split it.")


def check_duration(subject: object, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise SpeechsegError(
            subject,
            f"it runs past the limit of {MAX_HOURS} hours",
            "Check the unit of its times, or split the recording.",
        )
