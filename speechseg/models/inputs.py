"""The fusion's inputs, by name. A model's manifest lists the ones that it takes, so a new one breaks no model.

A name is `family` or `family:argument`. Timing and prosody are centred in the recording, so absent evidence is zero.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from speechseg.core.arrays import Floats, shifted, sigmoid
from speechseg.core.layers import Encoded
from speechseg.featurizers.table import EXTRACTORS

EVIDENCE_KINDS = ("wording", "topic", "pauses", "f0", "intensity")
_USUAL_LOG_WORDS = 2.5
_USUAL_LAST_WORD_SECONDS = 0.45
_STEADY_SPREAD = 0.5
_GAPS_TO_JUDGE_STEADINESS = 5
_EXTRACTOR_OF = {column.name: extractor.name for extractor in EXTRACTORS for column in extractor.columns}


@dataclass(frozen=True)
class FusionInputs:
    """What is known of one recording, a row a sentence."""

    table: pd.DataFrame
    encoded: Encoded

    def values(self, names: Sequence[str]) -> Floats:
        columns = [FAMILIES[family].values(self, argument) for family, _, argument in (n.partition(":") for n in names)]
        return np.nan_to_num(np.column_stack(columns) if columns else np.zeros((len(self.table), 0))).astype(np.float32)

    def column(self, name: str) -> Floats:
        return self.table[name].to_numpy(dtype=float, na_value=np.nan)

    @cached_property
    def to_end(self) -> Floats:
        return np.arange(len(self.table), dtype=float)[::-1]

    @cached_property
    def log_words(self) -> Floats:
        return np.asarray(np.log(self.column("word_count")) - _USUAL_LOG_WORDS)

    @cached_property
    def log_pauses(self) -> Floats:
        return np.asarray(np.log(np.minimum(self.column("pause_after"), 10) + 0.25))

    @cached_property
    def is_fine(self) -> Floats:
        """1 where the pause comes from word times or from the signal, and 0 where it comes from captions."""
        return np.asarray(self.table["word_timed"] | self.table["pause_source"].isin(["audio"]), dtype=float)

    @cached_property
    def log_intervals(self) -> Floats:
        """From the last word's start to the next word's.

        Without word ends this tells more than a pause estimated from it. A measured pause gets a usual word's length.
        """
        onsets, pauses = self.column("onset_interval"), self.column("pause_after")
        is_estimate = self.table["pause_source"].isin(["estimate"]).to_numpy(dtype=bool) & ~np.isnan(onsets)
        return np.asarray(np.log(np.where(is_estimate, onsets, pauses + _USUAL_LAST_WORD_SECONDS).clip(0.2, 10)))

    @cached_property
    def reads_aloud(self) -> Floats:
        """Near 1 for someone reading aloud, whose pauses are even and tell far more, and whose paragraphs are short."""
        known = self.log_pauses[~np.isnan(self.log_pauses)]
        if len(known) < _GAPS_TO_JUDGE_STEADINESS:
            return np.zeros(len(self.table))
        return self.is_fine * sigmoid(np.asarray((_STEADY_SPREAD - known.std()) / 0.05))


def z_scores(values: Floats, min_spread: float) -> Floats:
    """About the recording's median, and within ±3."""
    known = values[~np.isnan(values)]
    if len(known) < 2:
        return np.zeros(len(values))
    scores = (values - np.median(known)) / np.hypot(known.std(), min_spread)
    return np.asarray(np.nan_to_num(np.clip(scores, -3, 3)))


def _shaped(log_times: Floats, shape: str) -> Floats:
    scores = z_scores(log_times, 0.05)
    if shape == "centred" and scores.any():
        return np.asarray(log_times - np.nanmedian(log_times))
    return np.maximum(scores, 0) if shape == "positive_z" else scores


def _interval_above(evidence: FusionInputs, seconds: str) -> Floats:
    if not z_scores(evidence.log_pauses, 0.05).any():
        return np.zeros(len(evidence.table))
    hinge = np.maximum(0, evidence.log_intervals - np.log(float(seconds)))
    return np.asarray((hinge - np.nanmedian(hinge)) * evidence.is_fine)


def _terms(argument: str) -> list[tuple[int, str]]:
    """Of a sum such as `f0_reset-f0_slope`: each sign and column."""
    return [(-1 if sign == "-" else 1, name) for sign, name in re.findall(r"([-+]?)([^-+]+)", argument)]


def _composite(evidence: FusionInputs, argument: str) -> Floats:
    return np.asarray(np.mean([sign * z_scores(evidence.column(name), 0.5) for sign, name in _terms(argument)], axis=0))


def _contour_of(argument: str) -> str:
    return _terms(argument)[0][1].partition("_")[0]


def _is_sum_of_columns(argument: str) -> bool:
    return bool(_terms(argument)) and all(name in _EXTRACTOR_OF for _, name in _terms(argument))


def _kind_of_column(name: str) -> str:
    return "topic" if _EXTRACTOR_OF[name] == "coherence" else "wording"


class Family(NamedTuple):
    values: Callable[[FusionInputs, str], Floats]
    kind: Callable[[str], str | None] | str | None
    """Which of EVIDENCE_KINDS it is, if any. A function gets the argument."""
    takes: Callable[[str], bool] = lambda argument: not argument


def _is_number(argument: str) -> bool:
    return argument.replace(".", "", 1).isdecimal() and float(argument) > 0


_is_column = _EXTRACTOR_OF.__contains__
_is_shape = ("z", "positive_z", "centred").__contains__

FAMILIES = {
    # The encoder was never trained on a document's last sentence.
    "encoder_logit": Family(lambda e, _: np.where(e.to_end > 0, e.encoded.logits, 0), "wording"),
    "encoder_state": Family(lambda e, unit: e.encoded.states[:, int(unit)] * (e.to_end > 0), "wording", str.isdecimal),
    "log_words": Family(lambda e, _: e.log_words, "wording"),
    "next_log_words": Family(lambda e, _: shifted(e.log_words, 1), "wording"),
    "mean_log_words": Family(lambda e, _: np.full(len(e.table), e.log_words.mean()), None),
    "column": Family(FusionInputs.column, _kind_of_column, _is_column),
    "next": Family(lambda e, name: shifted(e.column(name), 1), _kind_of_column, _is_column),
    "near_start": Family(lambda e, scale: np.exp(-e.to_end[::-1] / float(scale)), None, _is_number),
    "near_end": Family(lambda e, scale: np.exp(-e.to_end / float(scale)), None, _is_number),
    "interval": Family(lambda e, shape: _shaped(e.log_intervals, shape) * e.is_fine, "pauses", _is_shape),
    "interval_above": Family(_interval_above, "pauses", _is_number),
    "caption_pause": Family(lambda e, shape: _shaped(e.log_pauses, shape) * (1 - e.is_fine), "pauses", _is_shape),
    "reads_aloud": Family(lambda e, _: e.reads_aloud, "pauses"),
    "read_aloud_pause": Family(lambda e, _: z_scores(e.log_pauses, 0.05) * e.reads_aloud, "pauses"),
    "z": Family(lambda e, name: z_scores(e.column(name), 0.5), _contour_of, _is_column),
    "composite": Family(_composite, _contour_of, _is_sum_of_columns),
}


def is_known(name: str) -> bool:
    family, _, argument = name.partition(":")
    return family in FAMILIES and FAMILIES[family].takes(argument)


def kind_of(name: str) -> str | None:
    family, _, argument = name.partition(":")
    kind = FAMILIES[family].kind
    return kind(argument) if callable(kind) else kind
