"""speechseg's own JSON."""

from __future__ import annotations

from typing import Any

from speechseg.errors import check_version
from speechseg.io.raw import RawTranscript, Segment, number, text_of
from speechseg.io.readers.reader import Reader

FORMAT = "speechseg-transcript"
VERSION = 1


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and data.get("format") == FORMAT


def read(data: Any) -> list[RawTranscript]:
    check_version("", data["version"], VERSION)
    segments = []
    headings = {chapter["paragraph"]: _one_line(chapter["title"]) for chapter in data.get("chapters") or ()}
    for place, paragraph in enumerate(data["paragraphs"]):
        speaker = text_of(paragraph.get("speaker")) or None
        words = [word for sentence in paragraph["sentences"] for word in sentence["words"]]
        segments += [
            Segment(
                text_of(word["text"]),
                number(word.get("start")),
                number(word.get("end")),
                speaker,
                index == 0,
                word.get("space_after", True),
                heading=None if index else headings.get(place),
            )
            for index, word in enumerate(words)
        ]
    return [RawTranscript(segments, is_repaired=True, breaks_are_final=True, title=_one_line(data.get("title")))]


def _one_line(title: Any) -> str | None:
    return " ".join(text_of(title).split()) or None


READER = Reader("speechseg", (".json",), recognises, read, takes="json")
