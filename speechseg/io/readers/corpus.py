"""The corpus layout: a document a line, each a list of paragraphs of cues."""

from __future__ import annotations

import re
from typing import Any

from speechseg.core.document import WordProsody
from speechseg.io.raw import RawTranscript, Segment, number, text_of
from speechseg.io.readers.reader import Reader

_BRACKETED = re.compile(r"\([^()]{1,60}\)|\[[^][]{1,60}\]|[♪♫]")
_LEADING_LABEL = re.compile(r"^(?:[A-Z][\w.'’-]*\s?){1,4}:\s+(?=[\"“A-Z])")


def recognises(data: Any) -> bool:
    first = data[0] if isinstance(data, list) and data else data
    paragraphs = first.get("paragraphs") if isinstance(first, dict) else None
    return isinstance(paragraphs, list) and all(isinstance(paragraph, list) for paragraph in paragraphs)


def without_nonspeech(segment: str) -> str:
    """A cue as a recogniser would write it: "(Applause)" and speaker labels give the breaks away."""
    return _LEADING_LABEL.sub("", _BRACKETED.sub(" ", segment).strip())


def read(data: Any, keep_marks: bool = True) -> list[RawTranscript]:
    return [_document(record, keep_marks) for record in (data if isinstance(data, list) else [data])]


def _document(record: Any, keep_marks: bool) -> RawTranscript:
    segments, prosody = [], []
    for paragraph in record["paragraphs"]:
        for index, segment in enumerate(paragraph):
            text, start, end = text_of(segment["text"]), number(segment.get("start")), number(segment.get("end"))
            if not (keep_marks or record.get("verbatim")):
                text = without_nonspeech(text)
            segments.append(Segment(text, start, end, opens_paragraph=index == 0))
            if "f0_mean" in segment and start is not None and end is not None and 0 <= start < end:
                measures = (number(segment.get(key)) for key in ("f0_mean", "f0_slope", "i0_mean", "i0_slope"))
                prosody.append(WordProsody(start, end, *measures))
    return RawTranscript(
        segments,
        id=text_of(record.get("id")) or None,
        group=text_of(record.get("speaker")) or None,
        word_prosody=prosody,
    )


READER = Reader("corpus", (".json",), recognises, read, takes="json")
LINES_READER = Reader("corpus", (".jsonl",), recognises, read, takes="json")
