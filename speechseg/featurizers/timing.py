"""Duration, rate and pauses (Lai et al.'s `dur`)."""

from __future__ import annotations

from typing import Any

import numpy as np

from speechseg.core.arrays import shifted
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import Column, FeatureExtractor, SentenceExtractor


def _extract(context: FeatureContext) -> dict[str, Any]:
    spans = context.spans
    duration = np.round(spans.ends - spans.starts, 4)
    line = context.sentences.timeline
    if line.word_level and len(duration) > 1 and np.isnan(line.pauses).all() and np.isnan(spans.pauses).all():
        # Times without pauses were interpolated, so they measure no duration either.
        duration = np.full(len(duration), np.nan)
    onsets = np.round(shifted(spans.starts, 1) - line.starts[context.last_words], 4)
    return {
        "duration": duration,
        "speaking_rate": context.word_counts / np.where(duration > 0, duration, np.nan),
        "pause_before": shifted(spans.pauses, -1),
        "pause_after": spans.pauses,
        "pause_source": spans.sources,
        "onset_interval": np.where(line.word_level & ~np.isnan(spans.pauses), np.maximum(onsets, 0), np.nan),
        "word_timed": [line.word_level] * len(duration),
    }


EXTRACTOR: SentenceExtractor = FeatureExtractor(
    "timing",
    [
        Column("duration", "From the sentence's start to its end.", "s"),
        Column("speaking_rate", "Its words over its duration.", "words/s"),
        Column("pause_before", "The pause before it.", "s"),
        Column("pause_after", "The pause after it; missing inside a caption, unless there is audio.", "s"),
        Column("pause_source", "Where `pause_after` comes from: `times`, `audio` or `estimate`.", dtype="string"),
        Column("onset_interval", "From its last word's start to the next sentence's; it needs word times.", "s"),
        Column("word_timed", "The recording has times for most words, and not only for captions.", dtype="bool"),
    ],
    _extract,
    needs="times",
)
