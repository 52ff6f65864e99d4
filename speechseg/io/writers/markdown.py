"""Markdown that renders as the words that were said, whatever they hold."""

from __future__ import annotations

import re

from speechseg.core.transcript import Transcript
from speechseg.io.writers.blocks import blocks
from speechseg.io.writers.extras import Extras

_ACTIVE_ANYWHERE = re.compile(r"[\\`*<~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<=\])[(:]|(?<=\])\[")
_LIST_NUMBER = re.compile(r"^(\d{1,9})([.)])(?=\s|$)")


def _escaped(text: str) -> str:
    text = _ACTIVE_ANYWHERE.sub(r"\\\g<0>", text)
    return _LIST_NUMBER.sub(r"\1\\\2", re.sub(r"^[#>+=-]", r"\\\g<0>", text))


def write(transcript: Transcript, extras: Extras) -> str:
    return "\n\n".join(block.stamp + _escaped(block.text) for block in blocks(transcript, extras.timestamps)) + "\n"
