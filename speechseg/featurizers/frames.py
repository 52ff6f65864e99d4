"""The table with a row for each 10 ms of audio."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from speechseg.core.layers import FRAME_SECONDS
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import DOC_ID, Column
from speechseg.featurizers.prosody import normalised, sentence_frames
from speechseg.featurizers.table import typed_frame

_OF_ITS_SENTENCE = ("speaker", "paragraph", "reference_break")
COLUMNS = (
    DOC_ID,
    Column("time", "The frame's centre.", "s"),
    Column("word", "The number of the word being said, where words have times.", dtype="Int64"),
    Column("sentence", "The number of its sentence; missing between sentences.", dtype="Int64"),
    Column("paragraph", "The number of the paragraph that speechseg puts that sentence in.", dtype="Int64"),
    Column("speaker", "That sentence's speaker, where the input names one.", dtype="string"),
    Column("reference_break", "The input's own paragraph ends with that sentence.", dtype="boolean"),
    Column("f0_hz", "F0 as measured; missing where the voice has no pitch.", "Hz"),
    Column("intensity_db", "Intensity as measured, on Praat's scale.", "dB"),
    Column(
        "f0",
        "F0 from the speaker's mean: without octave jumps, trimmed, and interpolated within the sentence.",
        "semitones",
    ),
    Column("intensity", "Intensity from the speaker's mean, trimmed; missing between sentences.", "dB"),
)


def frame_table(context: FeatureContext, sentences: pd.DataFrame) -> pd.DataFrame:
    contours = context.contours
    # Contours drawn from word statistics are no measurement.
    if contours is None or not contours.is_measured:
        return typed_frame(COLUMNS, {}, 0)
    count, tracks = len(contours.f0_hz), normalised(context, contours)

    def owners(spans: Iterable[tuple[int, slice]]) -> Any:
        numbers = np.full(count, -1)
        for number, span in spans:
            numbers[span] = number
        return pd.arrays.IntegerArray(numbers, numbers < 0)

    sentence = owners(enumerate(sentence_frames(context, contours)))
    rows = sentence.to_numpy(int, na_value=-1)
    values = {
        "doc_id": pd.array([context.document.id], dtype="string").repeat(count),
        "time": (np.arange(count) * FRAME_SECONDS).round(2),
        "word": owners((word, contours.frames(*span)) for word, span in context.timed_words.items()),
        "sentence": sentence,
        **{name: pd.array(sentences[name].convert_dtypes()).take(rows, allow_fill=True) for name in _OF_ITS_SENTENCE},
        "f0_hz": contours.f0_hz,
        "intensity_db": contours.intensity_db,
        "f0": tracks["f0"],
        "intensity": tracks["intensity"],
    }
    return typed_frame(COLUMNS, values, count)
