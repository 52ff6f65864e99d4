"""The table of features, a row a sentence."""

from __future__ import annotations

from dataclasses import replace

from speechseg.audio.holes import hole_warnings
from speechseg.core.document import Document
from speechseg.core.layers import present
from speechseg.featurizers.table import sentence_table
from speechseg.pipeline.stage import Stage


class ExtractFeatures(Stage):
    name = "features"
    version = 3
    requires = ("words", "sentences", "sentence_texts")
    uses = ("id", "breaks", "language", "punctuated", "contours")
    provides = ("table",)

    def __call__(self, document: Document) -> Document:
        warnings = hole_warnings(present(document.sentences), document.contours)
        return replace(document, table=sentence_table(document)).with_warnings(*warnings)
