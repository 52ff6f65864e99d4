"""NeMo's manifests: a line for each audio file, or for each stretch of one."""

from __future__ import annotations

from collections import defaultdict
from pathlib import PureWindowsPath
from typing import Any

from speechseg.core.transcript import Word
from speechseg.io.raw import RawTranscript, Segment, number, span, speaker_name, text_of, without_lone_speaker
from speechseg.io.readers.reader import Reader
from speechseg.io.readers.whisper import timed_segments


def _entries(data: Any) -> list[Any]:
    return data if isinstance(data, list) else [data]


def recognises(data: Any) -> bool:
    return any(isinstance(entry, dict) and "audio_filepath" in entry for entry in _entries(data)[:1])


def read(data: Any) -> list[RawTranscript]:
    recordings = defaultdict(list)
    for entry in _entries(data):
        recordings[text_of(entry["audio_filepath"])].append(entry)
    return [
        RawTranscript(
            without_lone_speaker([segment for entry in sorted(entries, key=_offset) for segment in _segments(entry)]),
            id=PureWindowsPath(path).stem,
        )
        for path, entries in recordings.items()
    ]


def _offset(entry: Any) -> float:
    return number(entry.get("offset")) or 0.0


def _segments(entry: Any) -> list[Segment]:
    # In a recogniser's output, "text" is what it was given, and often a placeholder.
    text = text_of(entry.get("pred_text") or entry.get("text"))
    speaker = speaker_name(entry.get("speaker"))
    timed = entry.get("word") or entry.get("segment") or ()
    pieces = [
        Word(
            text_of(one.get("word", one.get("segment"))),
            span(_offset(entry), one.get("start"))[1],
            span(_offset(entry), one.get("end"))[1],
            speaker,
        )
        for one in timed
    ]
    start, end = span(entry.get("offset"), entry.get("duration"))
    return timed_segments("" if text == "-" else text, pieces, start, end, speaker)


READER = Reader("NeMo manifest", (".json",), recognises, read, takes="json")
