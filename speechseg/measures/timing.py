"""Duration, rate and pauses (Lai et al.'s `dur`)."""

from __future__ import annotations

from typing import Any

import numpy as np

from speechseg.arrays import shifted
from speechseg.measures.declaration import Column, Group
from speechseg.measures.material import Material


def _measure(material: Material) -> dict[str, Any]:
    spans = material.spans
    duration = np.round(spans.ends - spans.starts, 4)
    return {
        "duration": duration,
        "speaking_rate": (material.last_words - material.first_words + 1) / np.where(duration > 0, duration, np.nan),
        "pause_before": shifted(spans.pauses, -1),
        "pause_after": spans.pauses,
        "pause_source": spans.sources,
        "word_timed": [material.sentences.timeline.word_level] * len(duration),
    }


GROUP = Group(
    "timing",
    "times",
    [
        Column("duration", "From the sentence's start to its end.", "s"),
        Column("speaking_rate", "Its words over its duration.", "words/s"),
        Column("pause_before", "The pause before it.", "s"),
        Column("pause_after", "The pause after it; missing inside a caption, unless there is audio.", "s"),
        Column("pause_source", "Where `pause_after` comes from: `times`, `audio` or `estimate`.", dtype="string"),
        Column("word_timed", "The recording has times for most words, and not only for captions.", dtype="bool"),
    ],
    _measure,
)
