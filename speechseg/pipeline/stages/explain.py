"""What the HTML page shows beside the paragraphs."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.document import Document
from speechseg.core.layers import FRAME_SECONDS, present
from speechseg.core.transcript import SLIDER_NOTCHES, Explanation, Tracks
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.prosody import normalised
from speechseg.featurizers.table import evidence_in
from speechseg.models.inputs import EVIDENCE_KINDS, kind_of
from speechseg.models.segmentation import Segmentation
from speechseg.pipeline.stage import Stage

_SLIDER = np.linspace(2.5, -2.5, SLIDER_NOTCHES)
_FRAMES_PER_POINT = 10
_NEEDS = {"pauses": "times", "f0": "audio", "intensity": "audio"}


class Explain(Stage):
    name = "explain"
    requires = ("sentences", "table", "encoded")
    uses = ("language", "breaks", "saved", "contours")
    provides = ("explanation", "tracks")
    is_cached = False

    def applies(self, document: Document) -> bool:
        return "explanation" in self.resources.wanted

    def __call__(self, document: Document) -> Document:
        segmentation = Segmentation.of(document, self.model(document).fusion, self.options.keep_breaks)
        context, evidence = FeatureContext(document), evidence_in(segmentation.table)
        taken = set(map(kind_of, segmentation.fusion.manifest.inputs.names))
        kinds = [kind for kind in EVIDENCE_KINDS if kind in taken and _NEEDS.get(kind, "text") in evidence]
        contributions = {kind: _numbers(segmentation.contribution(kind), 3) for kind in kinds}
        starts = [set(segmentation.paragraph_starts(self.options.breaks, shorter)) for shorter in _SLIDER]
        explanation = tuple(
            Explanation(
                pause,
                {kind: shares[gap] for kind, shares in contributions.items() if gap < len(shares)},
                tuple(notch for notch, own in enumerate(starts) if gap + 1 in own),
            )
            for gap, pause in enumerate(_numbers(context.spans.pauses, 2))
        )
        return replace(document, explanation=explanation, tracks=_tracks(context) if "audio" in evidence else None)


def _tracks(context: FeatureContext) -> Tracks:
    frames = normalised(context, present(context.contours))
    f0, intensity = (tuple(_numbers(_thinned(frames[name]), 1)) for name in ("f0", "intensity"))
    return Tracks(_FRAMES_PER_POINT * FRAME_SECONDS, f0, intensity)


def _thinned(frames: Floats) -> Floats:
    rows = np.pad(frames, (0, -len(frames) % _FRAMES_PER_POINT), constant_values=np.nan).reshape(-1, _FRAMES_PER_POINT)
    known = np.sum(~np.isnan(rows), axis=1)
    return np.asarray(np.nansum(rows, axis=1) / np.where(known, known, np.nan))


def _numbers(values: Floats, digits: int) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.astype(float).round(digits).tolist()]
