"""Gentle's JSON: the original text, and the words of it that were found in the audio."""

from __future__ import annotations

from typing import Any

from speechseg.core.transcript import Word
from speechseg.io.raw import RawTranscript, Segment, aligner_label, number, text_of
from speechseg.io.readers import plain
from speechseg.io.readers.reader import Reader
from speechseg.io.repair import repair
from speechseg.text.matching import retime


def recognises(data: Any) -> bool:
    words = data.get("words") if isinstance(data, dict) and "transcript" in data else None
    return isinstance(words, list) and any(isinstance(word, dict) and "case" in word for word in words)


def read(data: Any) -> list[RawTranscript]:
    timed = [
        Word(aligner_label(text_of(word.get("word"))), number(word.get("start")), number(word.get("end")))
        for word in data["words"]
        if word.get("case") != "not-found-in-transcript"
    ]
    written = repair(plain.read(text_of(data["transcript"]))[0])
    if not written.words:
        return [RawTranscript([Segment(word.text, word.start, word.end) for word in timed], from_aligner=True)]
    words, opening = retime(written.words, timed).words, set(written.breaks or ())
    return [
        RawTranscript(
            [
                Segment(word.text, word.start, word.end, written.words[index].speaker, index in opening)
                for index, word in enumerate(words)
            ]
        )
    ]


READER = Reader("Gentle", (".json",), recognises, read, takes="json")
