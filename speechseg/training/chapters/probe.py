"""Fitting the direction, among a frozen layer's states, in which sentences that open chapters lie."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.threads import map_in_threads
from speechseg.models.backbone import read_backbone
from speechseg.models.chapters.model import Probe
from speechseg.models.encoder import sentence_means
from speechseg.models.model import Model
from speechseg.models.windows import pack
from speechseg.training.chapters.excerpts import SENTENCES_BEFORE, Excerpt
from speechseg.training.modernbert.graph import FROZEN_LAYERS, GraphBuilder

_SHRINKAGE = 5
# A window's first sentences have too little before them to be typical.
_TYPICAL = slice(2, SENTENCES_BEFORE + 1)


def excerpt_states(excerpts: Sequence[Excerpt], model: Model) -> Floats:
    """By excerpt and sentence. Only the frozen layers of the model's backbone are run."""
    assert model.backbone
    builder, encoder = GraphBuilder(read_backbone(model.backbone), {}), model.encoder
    frozen = builder.opened(["ids"], {"frozen": builder.unit_states(FROZEN_LAYERS)})

    def read(excerpt: Excerpt) -> Floats:
        inputs = pack([encoder.tokenise(excerpt.sentences)], encoder.manifest.special)
        return sentence_means(frozen(inputs)[0][0], inputs["marks"][0])

    return np.array(map_in_threads(read, excerpts))


def fit_probe(excerpts: Sequence[Excerpt], states: Floats, backbone: str) -> Probe | None:
    """By linear discriminant analysis. Its covariance is shrunk far, as there are about as many channels as starts."""
    opens, corpora = np.array([one.opens for one in excerpts]), np.array([one.corpus for one in excerpts])
    if opens.all() or not opens.any():
        return None
    rows = states[:, _TYPICAL].astype(float)
    for corpus in set(corpora):
        rows[corpora == corpus] -= rows[corpora == corpus].mean(axis=(0, 1))
    spread = rows.std(axis=(0, 1)) + 1e-6
    rows /= spread
    difference = rows[opens, -1].mean(axis=0) - rows[~opens, -1].mean(axis=0)
    covariance = np.cov(rows.reshape(-1, len(spread)), rowvar=False)
    weights = np.linalg.solve(covariance + _SHRINKAGE * np.eye(len(spread)), difference) / spread
    return Probe(backbone=backbone, weights=(weights / np.abs(weights).max()).round(4).tolist())
