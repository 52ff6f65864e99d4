"""The fused segmenter: the encoder's sentence states with lexical, timing and prosodic features."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

from speechseg.core.arrays import Floats, shifted, sigmoid
from speechseg.models.encoder import Encoded
from speechseg.models.manifest import FusionManifest
from speechseg.models.runtime import open_graph
from speechseg.models.semicrf import BoundaryPosteriors, boundary_posteriors

GRAPH = "fusion.onnx"
_OWN_AND_NEXT = ("is_question", "is_exclamation", "has_quote", "cue_start", "cue_middle", "cue_end")
_TOPIC = ("tfidf_similarity", "tfidf_depth", "tfidf_prev", "tfidf_next", "chain_all", "chain_repeated", "chain_content")
_AFTER_TOPIC = 5
"""The text inputs end with four for the place in the talk, and its usual sentence length."""
_PITCH = ("f0_reset", "f0_mean_next_diff", "f0_max_next_diff", "f0_mean", "f0_mean_next", "f0_last_word", "f0_slope")
_LOUDNESS = tuple(name.replace("f0", "intensity") for name in _PITCH)
PROSODY_KINDS = ("pauses", "pauses", *("f0" for _ in _PITCH), *("intensity" for _ in _LOUDNESS))
"""What each column of the prosody input measures."""
READS_ALOUD = 1
"""The column that says how even the pauses are."""
EVIDENCE_KINDS = ("wording", "topic", "pauses", "f0", "intensity")
_USUAL_LAST_WORD = 0.45
_INTERVAL_KNOTS = np.log([0.7, 1.0, 1.4, 2.0, 2.8, 4.0])
_STEADY_SPREAD = 0.5
_GAPS_TO_JUDGE_STEADINESS = 5


def fusion_inputs(table: pd.DataFrame, encoded: Encoded) -> dict[str, Floats]:
    """One row a sentence. Timing and prosody are centred in the recording, so absent evidence is nought: no pull."""
    pauses = np.log(np.minimum(_column(table, "pause_after"), 10) + 0.25)
    relative = np.nan_to_num(_standardised(pauses, 0.05))
    is_fine = (table["word_timed"] | table["pause_source"].isin(["audio"])).to_numpy(dtype=bool)
    reads_aloud = is_fine * _steadiness(pauses)
    intervals = _intervals(table)
    hinges = [np.maximum(0, intervals - knee) for knee in _INTERVAL_KNOTS]
    fine = [*_shapes(intervals), *(hinge - np.nanmedian(hinge) if relative.any() else relative for hinge in hinges)]
    heard = [_standardised(_column(table, name), 0.5) for name in (*_PITCH, *_LOUDNESS)]
    inputs = {
        "text": _text_inputs(table, encoded),
        "timing": np.column_stack([np.transpose(fine * is_fine), np.transpose(_shapes(pauses) * ~is_fine)]),
        "prosody": np.column_stack([relative * reads_aloud, reads_aloud, *heard]),
    }
    return {name: np.nan_to_num(values).astype(np.float32) for name, values in inputs.items()}


def _column(table: pd.DataFrame, name: str) -> Floats:
    return table[name].to_numpy(dtype=float, na_value=np.nan)


def _intervals(table: pd.DataFrame) -> Floats:
    """The log of the time from the last word's start to the next word's.

    Without word ends this tells more than a pause estimated from it. A measured pause gets a usual word's length.
    """
    onsets, pauses = _column(table, "onset_interval"), _column(table, "pause_after")
    is_estimate = table["pause_source"].isin(["estimate"]).to_numpy(dtype=bool) & ~np.isnan(onsets)
    return np.asarray(np.log(np.where(is_estimate, onsets, pauses + _USUAL_LAST_WORD).clip(0.2, 10)))


def _shapes(values: Floats) -> list[Floats]:
    relative = np.nan_to_num(_standardised(values, 0.05))
    return [relative, np.maximum(relative, 0), values - np.nanmedian(values) if relative.any() else relative]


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
            *(_column(table, name) for name in ("quote_open", *_TOPIC)),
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
    """Near 1 for someone reading aloud, whose pauses are even and tell far more, and whose paragraphs are short."""
    known = log_pauses[~np.isnan(log_pauses)]
    if len(known) < _GAPS_TO_JUDGE_STEADINESS:
        return 0.0
    return float(sigmoid(np.asarray((_STEADY_SPREAD - known.std()) / 0.05)))


def without(kind: str, inputs: dict[str, Floats]) -> dict[str, Floats]:
    """The inputs with one of `EVIDENCE_KINDS` left out: text as the recording's mean, and sound as nought."""
    text = inputs["text"].copy()
    topic = np.arange(text.shape[1] - _AFTER_TOPIC - len(_TOPIC), text.shape[1] - _AFTER_TOPIC)
    hidden = {"wording": np.arange(topic[0]), "topic": topic}.get(kind, topic[:0])
    text[:, hidden] = text[:, hidden].mean(axis=0)
    return {
        "text": text,
        "timing": inputs["timing"] * np.float32(kind != "pauses"),
        "prosody": inputs["prosody"] * (np.array(PROSODY_KINDS) != kind),
    }


def adapter_inputs(logits: Floats, inputs: dict[str, Floats]) -> Floats:
    return np.column_stack([logits, inputs["text"], inputs["timing"], inputs["prosody"], np.ones(len(logits))])


def next_words(table: pd.DataFrame) -> list[str]:
    """The word after each sentence."""
    return [*table["word1"].fillna("").tolist()[1:], ""]


def posteriors_for(table: pd.DataFrame, logits: Floats, length_scores: Floats) -> BoundaryPosteriors:
    word_counts, must_break = table["word_count"].to_numpy(), table["must_break"].tolist()
    return boundary_posteriors(logits.astype(float), length_scores.astype(float), word_counts, must_break)


class Fusion:
    def __init__(self, folder: Path, manifest: FusionManifest) -> None:
        self.manifest = manifest
        self._graph = open_graph(folder / GRAPH)

    def scores(self, inputs: dict[str, Floats]) -> tuple[Floats, Floats]:
        """The network's logits and length scores, before any adapted style."""
        logits, length_scores = self._graph.run(None, {name: values[None] for name, values in inputs.items()})
        return logits[0], length_scores[0]

    def posteriors(self, table: pd.DataFrame, inputs: dict[str, Floats]) -> BoundaryPosteriors:
        logits, length_scores = self.scores(inputs)
        if style := self.manifest.style:
            paragraph_starts = [style.first_words.get(word, 0.0) for word in next_words(table)]
            logits = logits + adapter_inputs(logits, inputs) @ style.weights + paragraph_starts
            length_scores = length_scores + style.length_scores
        return posteriors_for(table, logits, length_scores)
