"""Pitch and intensity, every 10 ms."""

from __future__ import annotations

from dataclasses import replace

from speechseg.audio.extraction import contours_from_words, extract_contours, is_voiceless
from speechseg.core.document import Document
from speechseg.pipeline.stage import Stage


class ExtractContours(Stage):
    name = "contours"
    requires = ("words",)
    uses = ("audio", "word_prosody")
    provides = ("contours",)

    def applies(self, document: Document) -> bool:
        return bool(document.word_prosody) or (document.audio is not None and document.is_timed)

    def __call__(self, document: Document) -> Document:
        if document.audio is None or not document.is_timed:
            return replace(document, contours=contours_from_words(document.word_prosody))
        contours = extract_contours(document, document.audio)
        if is_voiceless(contours):
            return document.with_warnings(f"no voice was found in {document.audio.name}, so it was not used")
        return replace(document, contours=contours)
