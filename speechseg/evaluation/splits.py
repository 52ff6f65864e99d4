"""Dividing a corpus so that no speaker stands on both sides."""

from __future__ import annotations

import hashlib


def is_set_aside(group: str, share: float) -> bool:
    """A fixed draw for each speaker, so that adding documents moves nobody across."""
    digest = hashlib.sha256(group.encode()).digest()
    return int.from_bytes(digest[:4], "big") / 2**32 < share
