"""What the HTML page shows beside the paragraphs."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.document import Document
from speechseg.core.layers import FRAME_SECONDS, Explanation
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.prosody import normalised
from speechseg.featurizers.table import evidence_in
from speechseg.models.inputs import EVIDENCE_KINDS, kind_of
from speechseg.models.segmentation import Segmentation
from speechseg.pipeline.stage import Stage

_SLIDER = np.linspace(2.5, -2.5, 11)
_FRAMES_PER_POINT = 10
_NEEDS = {"pauses": "times", "f0": "audio", "intensity": "audio"}


class Explain(Stage):
    name = "explain"
    requires = ("sentences", "table", "encoded")
    uses = ("language", "breaks", "contours", "audio")
    provides = ("explanation",)
    is_cached = False

    def applies(self, document: Document) -> bool:
        return "html" in self.resources.formats

    def __call__(self, document: Document) -> Document:
        segmentation = Segmentation.of(document, self.model(document).fusion, self.options.keep_breaks)
        context, evidence = FeatureContext(document), evidence_in(segmentation.table)
        taken = set(map(kind_of, segmentation.fusion.manifest.inputs.names))
        kinds = [kind for kind in EVIDENCE_KINDS if kind in taken and _NEEDS.get(kind, "text") in evidence]
        tracks = normalised(context, context.contours) if context.contours and "audio" in evidence else {}
        explanation = Explanation(
            openings=[segmentation.paragraph_starts(self.options.breaks, shorter) for shorter in _SLIDER],
            contributions={kind: _numbers(segmentation.contribution(kind), 3) for kind in kinds},
            pauses=_numbers(context.spans.pauses, 2),
            tracks={name: _numbers(_thinned(tracks[name]), 1) for name in ("f0", "intensity") if tracks},
            track_step=_FRAMES_PER_POINT * FRAME_SECONDS,
            mp3=_sound(document),
        )
        return replace(document, explanation=explanation)


def _sound(document: Document) -> bytes | None:
    if document.audio is None or not document.is_timed:
        return None
    from speechseg.audio.playback import as_small_mp3

    return as_small_mp3(document.audio)


def _thinned(frames: Floats) -> Floats:
    rows = np.pad(frames, (0, -len(frames) % _FRAMES_PER_POINT), constant_values=np.nan).reshape(-1, _FRAMES_PER_POINT)
    known = np.sum(~np.isnan(rows), axis=1)
    return np.asarray(np.nansum(rows, axis=1) / np.where(known, known, np.nan))


def _numbers(values: Floats, digits: int) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.astype(float).round(digits).tolist()]
