"""What the HTML page shows beside the paragraphs."""

from __future__ import annotations

import math
from pathlib import Path

import numpy as np

from speechseg.audio.contours import FRAME_SECONDS
from speechseg.core.arrays import Floats
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.prosody import normalised
from speechseg.featurizers.table import evidence_in
from speechseg.io.writers.extras import Explanation
from speechseg.models.fusion import EVIDENCE_KINDS
from speechseg.segmenter import Segmenter

_SLIDER = np.linspace(2.5, -2.5, 11)
_FRAMES_PER_POINT = 10
_NEEDS = {"pauses": "times", "f0": "audio", "intensity": "audio"}


def explain(segmenter: Segmenter, context: FeatureContext, audio: Path | None) -> Explanation:
    evidence = evidence_in(segmenter.table)
    kinds = [kind for kind in EVIDENCE_KINDS if _NEEDS.get(kind, "text") in evidence]
    tracks = normalised(context, context.contours) if context.contours and "audio" in evidence else {}
    sound = None
    if audio:
        from speechseg.audio.playback import as_small_mp3

        sound = as_small_mp3(audio)
    return Explanation(
        openings=[segmenter.openings(shorter) for shorter in _SLIDER],
        contributions={kind: _numbers(segmenter.contribution(kind), 3) for kind in kinds},
        pauses=_numbers(context.spans.pauses, 2),
        tracks={name: _numbers(_thinned(tracks[name]), 1) for name in ("f0", "intensity") if tracks},
        track_step=_FRAMES_PER_POINT * FRAME_SECONDS,
        mp3=sound,
    )


def _thinned(frames: Floats) -> Floats:
    rows = np.pad(frames, (0, -len(frames) % _FRAMES_PER_POINT), constant_values=np.nan).reshape(-1, _FRAMES_PER_POINT)
    known = np.sum(~np.isnan(rows), axis=1)
    return np.asarray(np.nansum(rows, axis=1) / np.where(known, known, np.nan))


def _numbers(values: Floats, digits: int) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.astype(float).round(digits).tolist()]
