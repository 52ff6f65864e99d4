"""One self-contained page to read, hear and correct a recording's paragraphs."""

from __future__ import annotations

import html
import json
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

from speechseg.core.transcript import Transcript
from speechseg.io.writers import native
from speechseg.io.writers.extras import Extras

_SCRIPTS = ("breaks.js", "timeline.js", "reader.js")
# Decoded a piece at a time, which spares a phone's memory.
_AUDIO_PIECE_BYTES = 3 * 2**18


def write(transcript: Transcript, extras: Extras) -> str:
    explanation = dict(vars(extras.explanation)) if extras.explanation else {}
    mp3 = explanation.pop("mp3", None) or b""
    data = {"transcript": native.record(transcript), "explanation": explanation or None}
    script, style = "\n".join(map(_asset, _SCRIPTS)), _asset("style.css")
    pieces = (b64encode(mp3[at : at + _AUDIO_PIECE_BYTES]).decode() for at in range(0, len(mp3), _AUDIO_PIECE_BYTES))
    return Template(_asset("page.html")).substitute(
        title=html.escape(transcript.id),
        policy=f"default-src 'none'; media-src blob:; script-src {_hash(script)}; style-src {_hash(style)}",
        style=style,
        script=script,
        # With no "<" left, no transcript can end its element.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        audio="\n".join(f'<script type="audio/mpeg">{piece}</script>' for piece in pieces),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
