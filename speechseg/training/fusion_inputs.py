"""The inputs that a new fusion is given, in the groups that a recipe can leave out."""

from __future__ import annotations

from collections.abc import Collection

from speechseg.models.manifest import Inputs

STATE_SIZE = 64
_SHAPES = ("z", "positive_z", "centred")


def _own_and_next(*columns: str) -> list[str]:
    return [f"{family}:{column}" for family in ("column", "next") for column in columns]


_ALWAYS = [
    *("encoder_logit", "log_words", "next_log_words", "mean_log_words"),
    *(f"near_{edge}:{scale}" for edge in ("start", "end") for scale in (2, 10)),
]
_TEXT = {
    "states": [f"encoder_state:{unit}" for unit in range(STATE_SIZE)],
    "surface": [*_own_and_next("is_question", "is_exclamation", "has_quote"), "column:quote_open"],
    "cues": _own_and_next("cue_start", "cue_middle", "cue_end"),
    "coherence": [
        *(f"column:tfidf_{name}" for name in ("similarity", "depth", "prev", "next")),
        *(f"column:chain_{name}" for name in ("all", "repeated", "content")),
    ],
}
_TIMING = [
    *(f"{family}:{shape}" for family in ("interval", "caption_pause") for shape in _SHAPES),
    *(f"interval_above:{seconds}" for seconds in (0.7, 1.0, 1.4, 2.0, 2.8, 4.0)),
]
_LINEAR_TIMING = ["interval:z", "interval:positive_z", "caption_pause:z"]
# The signs are those of Lai et al.: pitch and loudness decline before a break, and are reset after it.
_PROSODY = {
    "read_aloud": ["read_aloud_pause", "reads_aloud"],
    "f0": ["composite:f0_median_next_diff+f0_reset"],
    "intensity": ["composite:intensity_median_next_diff+intensity_reset"],
}
GROUPS = (*_TEXT, "pauses", *_PROSODY)


def inputs_without(left_out: Collection[str], has_timed_text: bool = True) -> Inputs:
    """Where no text corpus has times, pauses get three linear weights, fitted beside those of pitch and loudness."""
    has_pauses = "pauses" not in left_out
    linear = _LINEAR_TIMING if has_pauses and not has_timed_text else []
    return Inputs(
        text=[*_ALWAYS, *(name for group, names in _TEXT.items() if group not in left_out for name in names)],
        timing=_TIMING if has_pauses and has_timed_text else [],
        prosody=[*linear, *(name for group, names in _PROSODY.items() if group not in left_out for name in names)],
    )
