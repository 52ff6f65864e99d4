"""One self-contained page to read, hear and correct a recording."""

from __future__ import annotations

import html
import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from string import Template

from speechseg.core.digests import digest
from speechseg.core.transcript import Transcript
from speechseg.io.writers import native
from speechseg.io.writers.blocks import blocks, document_title
from speechseg.io.writers.extras import Extras
from speechseg.io.writers.links import link_parts

# Joined into one script, since a page opened from a file cannot import modules.
_SCRIPTS = (
    *("helpers", "recording", "edition", "history", "storage", "export", "import"),
    *("text", "contents", "timeline", "evidence", "player", "naming", "editor", "keys", "main"),
)
_STYLES = ("reader", "editor")
# Decoded a piece at a time, which spares a phone's memory.
_AUDIO_PIECE_BYTES = 3 * 2**18


def write(transcript: Transcript, extras: Extras) -> str:
    explanation = dict(vars(extras.explanation)) if extras.explanation else {}
    mp3 = explanation.pop("mp3", None) or b""
    record = native.record(transcript)
    data = {
        "transcript": record,
        "explanation": explanation or None,
        "link": extras.link and link_parts(extras.link),
        # Corrections are stored under it, so they never meet another text.
        "key": digest(record, explanation.get("openings")),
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
