"""A transcript in any format. The commands, the recipes and Python all write through here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from speechseg.core.transcript import Transcript
from speechseg.io.writers import WRITERS
from speechseg.io.writers.extras import Extras
from speechseg.models.chapters.topics import topic_changes
from speechseg.models.manifest import BUNDLED
from speechseg.models.model import load_model
from speechseg.models.registry import ModelChoice
from speechseg.settings import WriterOptions
from speechseg.text.chunking import TokenLimits

# The formats whose writers need a time or a word to stand on.
_SILENCE = {
    **dict.fromkeys(["txt", "srt", "rttm", "chapters"], ""),
    "vtt": "WEBVTT\n",
    "textgrid": 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 0\ntiers? <absent>\n',
}


def render(transcript: Transcript, format: str, options: WriterOptions) -> str | bytes:
    if not transcript.paragraphs and format in _SILENCE:
        return _SILENCE[format]
    transcript = replace(transcript, title=options.title or transcript.title)
    values = {name: getattr(options, name) for name in WriterOptions.model_fields}
    return WRITERS[format].write(transcript, Extras(**values, token_limits=token_limits(transcript, options)))


def token_limits(
    transcript: Transcript, options: WriterOptions, count: Callable[[str], int] | None = None
) -> TokenLimits | None:
    most, overlap = options.max_tokens, options.overlap_tokens
    if not (most or options.min_tokens or overlap):
        return None
    room = most - overlap if most else 0
    shortest = room // 2 if options.min_tokens is None else options.min_tokens
    return TokenLimits(count or _counter(transcript), most, shortest, topic_changes, overlap)


def _counter(transcript: Transcript) -> Callable[[str], int]:
    """By the bundled model that made it, or else by the one for its language. No graph is opened."""
    named = BUNDLED.get(transcript.model.name) if transcript.model else None
    return (load_model(named) if named else ModelChoice().for_language(transcript.language)).count_tokens
