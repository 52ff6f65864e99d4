"""Sentences as token ids, the same way in training and in use."""

from __future__ import annotations

from collections.abc import Sequence

from tokenizers import Tokenizer

from speechseg.models.windows import shorten


def tokenise(tokenizer: Tokenizer, sentences: Sequence[str], limit: int) -> list[list[int]]:
    # Byte-level vocabularies spell a word differently without its leading space.
    encodings = (tokenizer.encode(" " + text, add_special_tokens=False) for text in sentences)
    return [shorten(encoding.ids, limit) for encoding in encodings]
