"""Vosk's results: one, a list of them, one after another, or vosk-transcriber's monologues."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import RawTranscript, Segment, number, text_of
from speechseg.io.readers.reader import Reader


def _results(data: Any) -> list[Any]:
    return data.get("monologues", [data]) if isinstance(data, dict) else list(data)


def recognises(data: Any) -> bool:
    return any(
        isinstance(result, dict)
        and (
            any(isinstance(result.get(key), list) for key in ("result", "terms", "alternatives"))
            or {"content", "words"} <= result.keys()
            or (isinstance(data, list) and result.keys() == {"text"})
        )
        for result in _results(data)
    )


def read(data: Any) -> list[RawTranscript]:
    segments = []
    for result in _results(data):
        best = (result.get("alternatives") or [result])[0]
        words = best.get("result") or best.get("words") or best.get("terms")
        for word in words or [{"text": best.get("text", best.get("content"))}]:
            segments.append(
                Segment(text_of(word.get("word", word.get("text"))), number(word.get("start")), number(word.get("end")))
            )
    return [RawTranscript(segments)]


READER = Reader("Vosk", (".json",), recognises, read, takes="json")
