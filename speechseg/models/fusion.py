"""The fused segmenter: the encoder's sentence states with lexical, timing and prosodic features."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

from speechseg.arrays import Floats, shifted, sigmoid
from speechseg.models.encoder import Encoded
from speechseg.models.manifest import FusionManifest
from speechseg.models.runtime import open_graph

GRAPH = "fusion.onnx"
_OWN_AND_NEXT = ("is_question", "is_exclamation", "has_quote", "cue_start", "cue_middle", "cue_end")
_ACROSS_THE_GAP = (
    *("quote_open", "tfidf_similarity", "tfidf_depth", "tfidf_prev", "tfidf_next"),
    *("chain_all", "chain_repeated", "chain_content"),
)
_PITCH = ("f0_reset", "f0_mean_next_diff", "f0_max_next_diff", "f0_mean", "f0_mean_next", "f0_last_word", "f0_slope")
_LOUDNESS = tuple(name.replace("f0", "intensity") for name in _PITCH)
PROSODY_KINDS = ("pauses", *("f0" for _ in _PITCH), *("intensity" for _ in _LOUDNESS))
"""What each column of the prosody input measures."""
_STEADY_SPREAD = 0.5
_GAPS_TO_JUDGE_STEADINESS = 5


def fusion_inputs(table: pd.DataFrame, encoded: Encoded) -> dict[str, Floats]:
    """One row a sentence. Timing and prosody are centred in the recording, so absent evidence is nought: no pull."""
    pauses = np.log(np.minimum(_column(table, "pause_after"), 10) + 0.25)
    relative = np.nan_to_num(_standardised(pauses, 0.05))
    centred = pauses - np.nanmedian(pauses) if relative.any() else relative
    is_fine = (table["word_timed"] | table["pause_source"].isin(["audio"])).to_numpy(dtype=bool)
    shapes = [relative, np.maximum(relative, 0), centred]
    heard = [_standardised(_column(table, name), 0.5) for name in (*_PITCH, *_LOUDNESS)]
    inputs = {
        "text": _text_inputs(table, encoded),
        "timing": np.column_stack([shape * kind for kind in (is_fine, ~is_fine) for shape in shapes]),
        "prosody": np.column_stack([relative * is_fine * _steadiness(pauses), *heard]),
    }
    return {name: np.nan_to_num(values).astype(np.float32) for name, values in inputs.items()}


def _column(table: pd.DataFrame, name: str) -> Floats:
    return table[name].to_numpy(dtype=float, na_value=np.nan)


def _text_inputs(table: pd.DataFrame, encoded: Encoded) -> Floats:
    length = np.log(_column(table, "word_count"))
    number = np.arange(len(table))
    to_end = number[::-1]
    own = [length - 2.5, *(_column(table, name) for name in _OWN_AND_NEXT)]
    return np.column_stack(
        [
            # The last sentence's logit was never trained.
            np.where(to_end > 0, encoded.logits, 0),
            encoded.states * (to_end > 0)[:, None],
            *own,
            *(shifted(values, 1) for values in own),
            *(_column(table, name) for name in _ACROSS_THE_GAP),
            *(np.exp(-distance / scale) for distance in (number, to_end) for scale in (2, 10)),
            np.full(len(table), length.mean() - 2.5),
        ]
    )


def _standardised(values: Floats, least_spread: float) -> Floats:
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return np.zeros(len(values))
    return np.asarray(np.clip((values - np.median(known)) / np.hypot(known.std(), least_spread), -3, 3))


def _steadiness(log_pauses: Floats) -> float:
    """Near 1 for someone reading aloud, whose pauses are even and tell far more than a lecturer's."""
    known = log_pauses[~np.isnan(log_pauses)]
    if len(known) < _GAPS_TO_JUDGE_STEADINESS:
        return 0.0
    return float(sigmoid(np.asarray((_STEADY_SPREAD - known.std()) / 0.05)))


class Fusion:
    def __init__(self, folder: Path, manifest: FusionManifest) -> None:
        self.manifest = manifest
        self._graph = open_graph(folder / GRAPH)

    def probabilities(self, table: pd.DataFrame, encoded: Encoded) -> Floats:
        """For each gap, the chance that a paragraph ends there."""
        inputs = {name: values[None] for name, values in fusion_inputs(table, encoded).items()}
        return sigmoid(self._graph.run(None, inputs)[0][0, :-1].astype(float))
