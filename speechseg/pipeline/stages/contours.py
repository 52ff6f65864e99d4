"""Pitch and intensity, every 10 ms."""

from __future__ import annotations

from dataclasses import replace

from speechseg.audio.agreement import mismatch
from speechseg.audio.extraction import MismatchedClock, contours_from_words, extract_contours, is_voiceless
from speechseg.core.document import Document
from speechseg.pipeline.stage import Stage
from speechseg.text.sentences import split_sentences

_MISMATCH = "the audio does not match the transcript, so {name} was not used: {sign}"


class ExtractContours(Stage):
    name = "contours"
    version = 2
    requires = ("words",)
    uses = ("audio", "word_prosody")
    provides = ("contours",)

    def applies(self, document: Document) -> bool:
        return bool(document.word_prosody) or (document.audio is not None and document.is_timed)

    def __call__(self, document: Document) -> Document:
        if document.audio is None or not document.is_timed:
            return replace(document, contours=contours_from_words(document.word_prosody))
        name = document.audio.name
        try:
            contours = extract_contours(document, document.audio)
        except MismatchedClock as error:
            return document.with_warnings(_MISMATCH.format(name=name, sign=error))
        if is_voiceless(contours):
            return document.with_warnings(f"no voice was found in {name}, so it was not used")
        if sign := mismatch(split_sentences(Document(document.id, document.words)), contours):
            return document.with_warnings(_MISMATCH.format(name=name, sign=sign))
        return replace(document, contours=contours)
