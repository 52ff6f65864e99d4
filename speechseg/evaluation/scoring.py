"""The one scorer: predicted breaks against a document's own, on sentence gaps that no model has a say in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import pandas as pd

from speechseg.core.document import Document
from speechseg.core.layers import present
from speechseg.core.transcript import Transcript
from speechseg.errors import SpeechsegError
from speechseg.evaluation.metrics import Counts, count
from speechseg.featurizers.table import table_with_predictions
from speechseg.text.matching import carry_breaks, retime
from speechseg.text.sentences import nearest_gaps
from speechseg.text.tokens import split_words

# Frozen, unlike the product's own splitter, so that scores stay comparable between releases.
_CLOSES = re.compile(r"[.?!…。？！।؟][\"'”’»“)」』）]*$")
_SHORT_FORM = re.compile(r"(?:Mrs?|Ms|Dr|St|Prof|[JS]r|Mt|vs|[A-Z]|[A-Za-z](?:\.[A-Za-z])+)\.")
_SAME_TEXT = 0.8
_MAX_WORDS_PER_SENTENCE = 300


def scoring_gaps(words: Sequence[str]) -> list[int]:
    return [
        place
        for place, word in enumerate(words[:-1], 1)
        if _CLOSES.search(word) and not _SHORT_FORM.fullmatch(word) and not words[place].lstrip("\"'“‘")[:1].islower()
    ]


def is_unpunctuated(words: Sequence[str]) -> bool:
    """Automatic captions may have a stray full stop, as in an address."""
    gaps = scoring_gaps(words)
    return not gaps or len(words) > _MAX_WORDS_PER_SENTENCE * len(gaps)


def _marked_or_found(words: Sequence[str], found: list[int]) -> list[int]:
    return found if found and is_unpunctuated(words) else scoring_gaps(words)


@dataclass(frozen=True)
class Reference:
    """Breaks and gaps are both the number of the word that follows them. A break moves to its nearest gap."""

    gaps: Sequence[int]
    breaks: Sequence[int]

    @classmethod
    def of(cls, document: Document) -> Reference:
        """Text without final marks is scored on the sentences that were found in it."""
        found = document.sentences.offsets[1:-1] if document.sentences else []
        return cls(_marked_or_found([word.text for word in document.words], found), document.breaks or ())

    def counts(self, predicted: Sequence[int]) -> Counts:
        return count(nearest_gaps(self.breaks, self.gaps), nearest_gaps(predicted, self.gaps))


def score(document: Document) -> Counts | None:
    """Of a segmented document; None if it has no breaks of its own."""
    if document.breaks is None:
        return None
    offsets = present(document.sentences).offsets
    return Reference.of(document).counts([offsets[start] for start in present(document.paragraph_starts)[1:]])


def table_and_counts(document: Document) -> tuple[pd.DataFrame, Counts | None]:
    return table_with_predictions(document), score(document)


def score_rows(table: pd.DataFrame) -> Iterator[Counts]:
    """Of each recording with reference breaks in a stored sentence table."""
    for _, rows in table.groupby(table["sentence"].eq(0).cumsum()):
        if rows["reference_break"].any():
            sentences = [[text for text, _ in split_words(sentence)] for sentence in rows["text"].fillna("")]
            stops = pd.Series(list(accumulate(map(len, sentences))), rows.index)
            gaps = _marked_or_found([word for words in sentences for word in words], stops.tolist()[:-1])
            reference = Reference(gaps, stops[rows["reference_break"].fillna(False)].tolist())
            yield reference.counts(stops[rows["paragraph"].diff(-1).lt(0)].tolist())


def compare(reference: Document, predicted: Document) -> Counts:
    """Of two paragraphings of one text, whose spellings may differ."""
    words, other = ([word.text for word in document.words] for document in (reference, predicted))
    breaks = predicted.breaks or ()
    if other != words:
        share = retime(reference.words, predicted.words).share
        if share < _SAME_TEXT:
            raise SpeechsegError(
                predicted.id, f"it has only {share:.0%} of its reference's words", "Compare two forms of the same text."
            )
        breaks = carry_breaks(breaks, other, words)
    return Reference.of(reference).counts(breaks)


def as_prediction(transcript: Transcript) -> Document:
    breaks = tuple(accumulate(len(paragraph.words) for paragraph in transcript.paragraphs[:-1]))
    return Document(transcript.id, transcript.words, breaks)
