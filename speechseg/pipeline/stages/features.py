"""The table of features, a row a sentence."""

from __future__ import annotations

from dataclasses import replace

from speechseg.core.document import Document
from speechseg.featurizers.table import sentence_table
from speechseg.pipeline.stage import Stage


class ExtractFeatures(Stage):
    name = "features"
    version = 2
    requires = ("words", "sentences", "sentence_texts")
    uses = ("id", "breaks", "language", "punctuated", "contours")
    provides = ("table",)

    def __call__(self, document: Document) -> Document:
        return replace(document, table=sentence_table(document))
