"""A transcript in any format. The commands, the recipes and Python all write through here."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from tokenizers import Tokenizer

from speechseg.core.transcript import Transcript
from speechseg.io.writers import WRITERS
from speechseg.io.writers.extras import Extras
from speechseg.models.chapters.topics import topic_changes
from speechseg.models.manifest import TOKENIZER
from speechseg.models.registry import BUNDLED, ModelChoice
from speechseg.models.tokens import tokenise
from speechseg.settings import WriterOptions
from speechseg.text.chunking import TokenLimits


def render(transcript: Transcript, format: str, options: WriterOptions) -> str | bytes:
    transcript = replace(transcript, title=options.title or transcript.title)
    values = {name: getattr(options, name) for name in WriterOptions.model_fields}
    return WRITERS[format].write(transcript, Extras(**values, token_limits=token_limits(transcript, options)))


def token_limits(
    transcript: Transcript, options: WriterOptions, count: Callable[[str], int] | None = None
) -> TokenLimits | None:
    if not (options.max_tokens or options.min_tokens):
        return None
    shortest = (options.max_tokens or 0) // 2 if options.min_tokens is None else options.min_tokens
    return TokenLimits(count or _counter(transcript), options.max_tokens, shortest, topic_changes)


def _counter(transcript: Transcript) -> Callable[[str], int]:
    """By the bundled model that made it, or else by the one for its language. No graph is opened."""
    named = BUNDLED.get(transcript.model.name) if transcript.model else None
    folder = named or ModelChoice().for_language(transcript.language).folder
    return lambda text: len(tokenise(_tokenizer(folder), [text], sys.maxsize)[0])


@cache
def _tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    # A "[SEP]" in a transcript is text.
    tokenizer.encode_special_tokens = True
    return tokenizer
