"""Sentences as token ids, the same way in training and in use."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from speechseg.models.runtime import damaged_model
from speechseg.models.windows import shorten

TOKENIZER = "tokenizer.json"


def load_tokenizer(folder: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # tokenizers raises nothing narrower.
        raise damaged_model(folder / TOKENIZER) from error
    # A "[SEP]" in a transcript is text.
    tokenizer.encode_special_tokens = True
    return tokenizer


def tokenise(tokenizer: Tokenizer, sentences: Sequence[str], limit: int, leading_space: bool = True) -> list[list[int]]:
    # Byte-level vocabularies spell a word differently without its leading space.
    encodings = (tokenizer.encode(" " * leading_space + text, add_special_tokens=False) for text in sentences)
    return [shorten(encoding.ids, limit) for encoding in encodings]
