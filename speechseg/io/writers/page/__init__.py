"""One self-contained page to read, hear and correct a recording."""

from __future__ import annotations

import html
import json
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

from speechseg.core.digests import digest
from speechseg.core.transcript import SLIDER_NOTCHES, Paragraph, Seconds, Sentence, Transcript, sound_span
from speechseg.io.results import lacking_audio
from speechseg.io.writers import native
from speechseg.io.writers.blocks import blocks, document_title
from speechseg.io.writers.extras import Extras
from speechseg.io.writers.links import link_parts
from speechseg.text.cuts import all_cuts, wordless_spans
from speechseg.text.edits import USER

# Joined into one script, since a page opened from a file cannot import modules.
_SCRIPTS = (
    *("helpers", "recording", "edition", "history", "storage", "export", "import"),
    *("text", "contents", "timeline", "evidence", "player", "naming", "editor", "keys", "main"),
)
_STYLES = ("reader", "editor")
# Decoded a piece at a time, which spares a phone's memory.
_AUDIO_PIECE_BYTES = 3 * 2**18
_NOT_IN_THE_KEY = {"model", "audio", "warnings", "tracks", "cuts", "checksum", "edits", "explanation"}


def write(transcript: Transcript, extras: Extras) -> str:
    start, end = sound_span(transcript.sentences)
    transcript = _published(transcript, start, end)
    mp3, record, openings = _sound(transcript, start, end), native.record(transcript), _openings(transcript)
    data = {
        "transcript": record,
        "openings": openings,
        "soundStart": start,
        "link": extras.link and link_parts(extras.link),
        "key": _corrections_key(record, openings),
    }
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    style = "\n".join(_asset(f"{name}.css") for name in _STYLES)
    pieces = (b64encode(mp3[at : at + _AUDIO_PIECE_BYTES]).decode() for at in range(0, len(mp3), _AUDIO_PIECE_BYTES))
    return Template(_asset("page.html")).substitute(
        title=html.escape(document_title(transcript)),
        language=html.escape(transcript.language),
        policy=f"default-src 'none'; media-src blob:; script-src {_hash(script)}; style-src {_hash(style)}",
        style=style,
        script=script,
        plain="\n".join(_without_scripts(transcript)),
        # With no "<" left, no transcript can end its element.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        audio="\n".join(f'<script type="audio/mpeg">{piece}</script>' for piece in pieces),
    )


def _sound(transcript: Transcript, start: Seconds, end: Seconds) -> bytes:
    if not (transcript.audio and transcript.audio.source) or transcript.sentences[0].start is None:
        return b""
    from speechseg.audio.playback import as_small_mp3

    silenced = [*transcript.cuts, *wordless_spans(transcript.words)]
    return b"" if lacking_audio(transcript) else as_small_mp3(transcript.audio.source, start, end, silenced)


def _published(transcript: Transcript, start: Seconds, end: Seconds) -> Transcript:
    """Without the words that the user removed, the warnings that may quote them, or the voice where no word is left."""

    def published(sentence: Sentence) -> Sentence:
        return replace(sentence, edits=tuple(edit for edit in sentence.edits if edit.source != USER))

    cuts = all_cuts(transcript)
    tracks = transcript.tracks and transcript.tracks.within(start, end).without(cuts)
    paragraphs = tuple(Paragraph(tuple(map(published, paragraph.sentences))) for paragraph in transcript.paragraphs)
    return replace(transcript, paragraphs=paragraphs, tracks=tracks, cuts=cuts, warnings=())


def _openings(transcript: Transcript) -> list[list[int]] | None:
    """The paragraphs' first sentences at each notch of the slider."""
    explanations = [sentence.explanation for sentence in transcript.sentences]
    if not any(explanations):
        return None
    return [
        [0, *(number for number, one in enumerate(explanations[:-1], 1) if one and notch in one.notches)]
        for notch in range(SLIDER_NOTCHES)
    ]


def _corrections_key(record: dict[str, Any], openings: list[list[int]] | None) -> str:
    """A browser stores corrections under it, so they never meet another text. Changing it would lose them."""

    def keyed(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: keyed(inner) for name, inner in value.items() if name not in _NOT_IN_THE_KEY}
        return list(map(keyed, value)) if isinstance(value, list) else value

    return digest({**keyed(record), "version": 1}, openings)


def _without_scripts(transcript: Transcript) -> Iterator[str]:
    """For a preview in a mail program or a file browser."""
    for block in blocks(transcript):
        if block.chapter:
            yield f"<h2>{html.escape(block.chapter.title)}</h2>"
        yield f'<p dir="auto">{html.escape(block.text)}</p>'


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
