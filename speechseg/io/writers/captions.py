"""WebVTT and SRT, with a cue for each paragraph."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from speechseg.core.transcript import Transcript
from speechseg.io.writers.blocks import blocks
from speechseg.io.writers.clock import clock, require_times
from speechseg.io.writers.extras import Extras

_SHORTEST_CUE = 0.001
_VTT_MARKUP = re.compile(r"[<>&]|\{(?=\\)|\\(?=[NnHh])")
# SRT has no escapes of its own, but players read these entities, and would obey the markup.
_SRT_MARKUP = re.compile(r"<(?=/?[A-Za-z]|\d+:\d)|(?<=--)>|\{(?=\\)|\\(?=[NnHh])|&(?=#?\w+;)")


def _cues(transcript: Transcript, name: str, decimal_mark: str) -> Iterator[tuple[str, str]]:
    require_times(transcript, name)
    start = 0.0
    for _, label, paragraph in blocks(transcript):
        start = max(start, paragraph.start or 0.0)
        end = max(paragraph.end or 0.0, start + _SHORTEST_CUE)
        yield f"{clock(start, decimal_mark)} --> {clock(end, decimal_mark)}", label + paragraph.text


def write_vtt(transcript: Transcript, extras: Extras) -> str:
    cues = [f"{timing}\n{_VTT_MARKUP.sub(_entity, text)}" for timing, text in _cues(transcript, "WebVTT", ".")]
    return "\n\n".join(["WEBVTT", *cues]) + "\n"


def write_srt(transcript: Transcript, extras: Extras) -> str:
    cues = enumerate(_cues(transcript, "SRT", ","), 1)
    return "".join(f"{number}\n{timing}\n{_SRT_MARKUP.sub(_entity, text)}\n\n" for number, (timing, text) in cues)


def _entity(match: re.Match[str]) -> str:
    return html.escape(match[0]) if match[0] in "<>&" else f"&#{ord(match[0])};"
