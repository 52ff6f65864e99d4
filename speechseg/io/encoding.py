"""Which encoding a transcript is in."""

from __future__ import annotations

import chardet


def detect_encoding(data: bytes) -> str | None:
    """None if it is not text."""
    # Plain text with a plus sign in it can pass for UTF-7.
    return chardet.detect(data, max_bytes=len(data) + 1, exclude_encodings=["utf-7"])["encoding"]
