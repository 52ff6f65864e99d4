"""Refusing a transcript that is past a limit, before more of it is held or parsed."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable

from speechseg.core import limits
from speechseg.text.tokens import split_words

BLOCK = 2**20
_IN_MEMORY = 64 * BLOCK


def joined(blocks: Iterable[bytes], subject: object) -> bytes:
    """The blocks as one, unless they are too large. Until that is known, they take little memory."""
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as store:
        for block in blocks:
            limits.check_size(subject, store.tell() + len(block))
            store.write(block)
        store.seek(0)
        return store.read()


def check_text(text: str, subject: object) -> None:
    """Of prose, where everything is a word."""
    count = 0
    for first in range(0, len(text) if len(text) > limits.MAX_WORDS else 0, BLOCK):
        # Less the word that the block's edge may have cut in two.
        count += len(split_words(text[first : first + BLOCK])) - 1
        limits.check_words(subject, count)
