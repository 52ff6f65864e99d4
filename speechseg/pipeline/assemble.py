"""A transcript, from a document and its table of predictions."""

from __future__ import annotations

import math
from itertools import groupby

import pandas as pd

from speechseg.core.document import Document, Paragraph, Sentence, Transcript
from speechseg.featurizers.table import evidence_in
from speechseg.text.punctuation import punctuated


def assemble(document: Document, table: pd.DataFrame, punctuate: bool = False) -> Transcript:
    edges = [*table["first_word"], len(document.words)]
    rows = zip(edges, edges[1:], table["start"], table["end"], table["break_probability"], strict=False)
    sentences = []
    for first, stop, *numbers in rows:
        words = document.words[first:stop]
        start, end, probability = (None if math.isnan(number) else float(number) for number in numbers)
        sentences.append(Sentence(punctuated(words) if punctuate else words, start, end, probability))
    numbered = groupby(zip(table["paragraph"], sentences, strict=True), key=lambda pair: pair[0])
    paragraphs = tuple(Paragraph(tuple(sentence for _, sentence in group)) for _, group in numbered)
    return Transcript(document.id, paragraphs, evidence_in(table))
