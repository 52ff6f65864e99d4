"""A transcript in any format. The commands, the recipes and Python all write through here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from speechseg.core.transcript import Transcript
from speechseg.io.writers import WRITERS
from speechseg.io.writers.extras import Extras
from speechseg.models.chapters.topics import topic_changes
from speechseg.models.manifest import BUNDLED
from speechseg.models.registry import ModelChoice, load_model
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
    return (load_model(named) if named else ModelChoice().for_language(transcript.language)).encoder.count_tokens
