"""Markdown that renders as the words that were said, whatever they hold."""

from __future__ import annotations

import re

from speechseg.core.document import Transcript
from speechseg.io.writers.clock import stamps
from speechseg.io.writers.extras import Extras

_ACTIVE_ANYWHERE = re.compile(r"[\\`*<~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<=\])[(:]|(?<=\])\[")
_LIST_NUMBER = re.compile(r"^(\d{1,9})([.)])(?=\s|$)")


def _escaped(text: str) -> str:
    text = _ACTIVE_ANYWHERE.sub(r"\\\g<0>", text)
    return _LIST_NUMBER.sub(r"\1\\\2", re.sub(r"^[#>+=-]", r"\\\g<0>", text))


def write(transcript: Transcript, extras: Extras) -> str:
    rows = zip(stamps(transcript, extras.timestamps), transcript.labels, transcript.paragraphs, strict=True)
    return "\n\n".join(stamp + _escaped(label + paragraph.text) for stamp, label, paragraph in rows) + "\n"
