"""Setting one paragraphing of a text against another."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pandas as pd

from speechseg.core.document import Document, Transcript
from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import Counts, count
from speechseg.text.matching import carry_breaks, retime
from speechseg.text.sentences import nearest_gaps

# Frozen, unlike the product's own splitter, so that scores stay comparable between releases.
_CLOSES = re.compile(r"[.?!…][\"'”’)]*$")
_SHORT_FORM = re.compile(r"(?:Mrs?|Ms|Dr|St|Prof|[JS]r|Mt|vs|[A-Z]|[A-Za-z](?:\.[A-Za-z])+)\.")
_SAME_TEXT = 0.8


def scoring_gaps(words: Sequence[str]) -> list[int]:
    return [
        place
        for place, word in enumerate(words[:-1], 1)
        if _CLOSES.search(word) and not _SHORT_FORM.fullmatch(word) and not words[place].lstrip("\"'“‘")[:1].islower()
    ]


def compare(reference: Document, predicted: Document) -> Counts:
    """Both sets of breaks move to the reference's nearest sentence gap."""
    words, other = ([word.text for word in document.words] for document in (reference, predicted))
    breaks = predicted.breaks or ()
    if other != words:
        share = retime(words, predicted.words).share
        if share < _SAME_TEXT:
            raise SpeechsegError(
                predicted.id, f"it has only {share:.0%} of its reference's words", "Compare two forms of the same text."
            )
        breaks = carry_breaks(breaks, other, words)
    gaps = scoring_gaps(words)
    return count(nearest_gaps(reference.breaks or (), gaps), nearest_gaps(breaks, gaps))


def against_reference(table: pd.DataFrame, paragraph_starts: Sequence[int]) -> Counts:
    """On a sentence table's own gaps."""
    return count(table["reference_break"].tolist()[:-1], np.isin(np.arange(1, len(table)), paragraph_starts).tolist())


def as_prediction(transcript: Transcript) -> Document:
    breaks = tuple(accumulate(len(paragraph.words) for paragraph in transcript.paragraphs[:-1]))
    return Document(transcript.id, transcript.words, breaks)
