"""Lemmas, tags, trees and coreference, for the feature sets of Lai et al."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.core.layers import present
from speechseg.pipeline.stage import Stage


class Annotate(Stage):
    name = "annotate"
    requires = ("sentence_texts",)
    provides = ("annotation",)

    def config(self) -> object:
        annotator = self.resources.annotator
        return [
            annotator.processors,
            [[file.name, file.stat().st_size, file.stat().st_mtime_ns] for file in annotator.files],
        ]

    def __call__(self, document: Document) -> Document:
        return replace(document, annotation=self.resources.annotator(present(document.sentence_texts)))
