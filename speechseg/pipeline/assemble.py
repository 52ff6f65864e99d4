"""The public transcript of a finished document."""

from __future__ import annotations

import math
from itertools import pairwise

from speechseg.core.document import Document
from speechseg.core.layers import present
from speechseg.core.transcript import Chapter, Paragraph, Sentence, Transcript
from speechseg.featurizers.table import evidence_in
from speechseg.lang import get_language
from speechseg.settings import one_line
from speechseg.text.punctuation import finished, with_capital_i


def assemble(document: Document, punctuate: bool = False, title: str | None = None) -> Transcript:
    table, language = present(document.table), get_language(document.language)
    words = document.punctuated_words if punctuate else document.words
    if punctuate and document.punctuated is None and document.language == "en":
        words = with_capital_i(words)
    probabilities = [*present(document.posteriors).gaps, math.nan]
    rows = zip(pairwise(present(document.sentences).offsets), table["start"], table["end"], probabilities, strict=True)
    sentences = []
    for (first, stop), *numbers in rows:
        start, end, probability = (None if math.isnan(number) else float(number) for number in numbers)
        own = finished(words[first:stop], language) if punctuate else words[first:stop]
        sentences.append(Sentence(own, start, end, probability))
    spans = pairwise([*present(document.paragraph_starts), len(sentences)])
    paragraphs = tuple(Paragraph(tuple(sentences[first:stop])) for first, stop in spans)
    titles = document.chapters.titles if document.chapters else {}
    chapters = tuple(
        Chapter(titles[first], paragraphs[first:stop], first) for first, stop in pairwise([*titles, len(paragraphs)])
    )
    title = title or one_line(document.title or "") or None
    return Transcript(document.id, paragraphs, evidence_in(table), document.language, chapters, title)
