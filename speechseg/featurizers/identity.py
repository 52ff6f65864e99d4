"""Which sentence a row is, and what the input says about it."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import DOC_ID, Column, FeatureExtractor, SentenceExtractor
from speechseg.text.sentences import nearest_gaps


def _extract(context: FeatureContext) -> dict[str, Any]:
    document, offsets = context.document, context.sentences.offsets
    values: dict[str, Any] = {
        "doc_id": [document.id] * len(context.texts),
        "sentence": range(len(context.texts)),
        "text": context.texts,
        "speaker": context.speakers,
        "start": context.spans.starts,
        "end": context.spans.ends,
        "first_word": offsets[:-1],
        "must_break": context.sentences.must_break,
    }
    if document.breaks is not None:
        values["reference_break"] = [*(labels := nearest_gaps(document.breaks, offsets[1:-1])), None]
        # Among the spoken words, a break before "(Applause)" and the gap after it are one place.
        own = {bisect_left(context.sentences.word_indices, word) for word in document.breaks}
        gaps = zip(labels, context.sentences.spoken_offsets[1:-1], strict=True)
        values["reference_moved"] = [*(is_break and gap not in own for is_break, gap in gaps), None]
    return values


EXTRACTOR: SentenceExtractor = FeatureExtractor(
    "identity",
    [
        DOC_ID,
        Column("sentence", "The sentence's number in the recording, from 0.", dtype="int64"),
        Column("text", "The sentence, as the input spelt it.", dtype="string"),
        Column("speaker", "Its speaker, where the input names one.", dtype="string"),
        Column("start", "When it starts; interpolated if its first word has no time.", "s"),
        Column("end", "When it ends; interpolated if its last word has no end.", "s"),
        Column("first_word", "Its first word's number in the recording, from 0.", dtype="int64"),
        Column("must_break", "Another speaker follows, or a break that is to be kept.", dtype="bool"),
        Column("reference_break", "The input's own paragraph ends here, or nearest to here.", dtype="boolean"),
        Column(
            "reference_moved",
            "That break lay inside a sentence, and was moved here. `--keep-breaks` ends a sentence at it instead.",
            dtype="boolean",
        ),
    ],
    _extract,
)
