"""The model over a recording that has not ended."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.document import Document
from speechseg.core.layers import Encoded, present
from speechseg.models.encoder import Encoder, addends, means
from speechseg.models.fusion import Fusion, input_values
from speechseg.models.inputs import FusionInputs
from speechseg.models.segmentation import Segmentation, constraints_of
from speechseg.models.weighting import position_weights
from speechseg.settings import WindowSettings

# A stream reads a window for every few sentences, so its windows are shorter than the encoder's own.
_WINDOW_TOKENS = 200
_SENTENCES_BEFORE = 3
_SENTENCES_TO_COME = 20


class RunningEncoding:
    """For each gap, the weighted mean over the windows that have been read so far."""

    def __init__(self, encoder: Encoder, settings: WindowSettings) -> None:
        self._encoder, self._settings = encoder, settings
        self._totals: dict[int, Floats] = {}

    def encode(self, document: Document, first_word: int) -> Encoded:
        """Of a stretch with at least two sentences, which opens at that word of the stream."""
        texts = present(document.sentence_texts)
        gaps = [first_word + offset for offset in present(document.sentences).offsets[1:-1]]
        self._totals = {gap: self._totals[gap] for gap in gaps if gap in self._totals}
        if unread := [number for number, gap in enumerate(gaps) if gap not in self._totals]:
            first = max(0, min(unread[0] - _SENTENCES_BEFORE, len(texts) - self._sentences_in_window(texts)))
            self._read(texts[first:], gaps[first:])
        totals = np.array([self._totals[gap] for gap in gaps])
        # Nothing is known of the gap after the last sentence.
        return Encoded(*means(np.vstack([totals, totals.sum(axis=0)])))

    def _sentences_in_window(self, texts: tuple[str, ...]) -> int:
        lengths = [len(tokens) + 1 for tokens in self._encoder.tokenise(texts[::-1][: _WINDOW_TOKENS // 5])]
        return int(np.searchsorted(np.cumsum(lengths), _WINDOW_TOKENS, "right"))

    def _read(self, texts: tuple[str, ...], gaps: list[int]) -> None:
        encoder = self._encoder
        for window, encoded in encoder.forward_windows(texts, encoder.stride(self._settings)):
            own = gaps[window.start : window.start + window.scored]
            weights = position_weights(len(own), self._settings, encoder.manifest.edge_loss)
            for gap, weight, row in zip(own, weights, addends(encoded), strict=False):
                self._totals[gap] = self._totals.get(gap, 0) + weight * row


def open_ended(document: Document, fusion: Fusion) -> Segmentation:
    """With earlier sentences standing in for those to come, or the model would close a paragraph with the latest one.

    Average sentences would not do: they seldom break, so the decoder would lower its threshold for the real ones.
    """
    encoded, given = present(document.encoded), constraints_of(document)
    known = len(given.word_counts) - 1
    rows = np.arange(known + _SENTENCES_TO_COME) % known
    must_break = [*given.must_break[:known], *[False] * _SENTENCES_TO_COME]
    table = present(document.table).iloc[rows].assign(must_break=must_break)
    values = input_values(
        fusion.manifest.inputs, FusionInputs(table, Encoded(encoded.logits[rows], encoded.states[rows]))
    )
    doubts = None if given.end_doubts is None else np.pad(given.end_doubts[:known], (0, _SENTENCES_TO_COME))
    constraints = replace(given, word_counts=given.word_counts[rows], must_break=must_break, end_doubts=doubts)
    return Segmentation(fusion, table, values, constraints)
