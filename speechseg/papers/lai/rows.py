"""The rows of Lai et al.'s tables: which there are, which can be run on a corpus, and their published figures."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from speechseg.featurizers.sets.catalogue import VITAL, parts_of, set_names
from speechseg.workflows.paper_settings import LaiSettings

BASELINES = {
    ("majority", "none"): 0.00,
    ("random", "none"): 0.03,
    ("texttiling", "lc.gt1"): 0.01,
    ("texttiling", "bow"): 0.07,
    ("texttiling", "prosody"): 0.10,
    ("bayesseg", "bow"): 0.18,
}
_SUPERVISED = {
    "dur": (0.10, 0.13, 0.13),
    "prosody": (0.11, 0.19, 0.21),
    "lm": (0.00, 0.09, 0.04),
    "syntax": (0.02, 0.02, 0.11),
    "surface-cw-bow": (None, None, 0.12),
    "pos": (0.02, 0.02, 0.13),
    "bow": (0.08, 0.09, 0.17),
    "cw": (0.09, 0.07, 0.17),
    "surface": (0.11, 0.14, 0.24),
    "lex.coh": (0.07, 0.10, 0.10),
    "lex.base": (0.13, 0.16, 0.25),
    "lex.all": (0.14, 0.17, 0.28),
    "cw+bow": (0.10, 0.09, 0.21),
    "cw+prosody": (0.13, 0.21, 0.28),
    "lex.all+prosody": (0.17, 0.26, 0.31),
}
PUBLISHED: dict[tuple[str, str], float | None] = {
    **BASELINES,
    **{
        (model, features): figure
        for features, figures in _SUPERVISED.items()
        for model, figure in zip(("svm", "adaboost", "blstm"), figures, strict=True)
    },
    ("blstm:decision", "lex.all+prosody"): 0.27,
    ("blstm:intermediate", "lex.all+prosody"): 0.32,
}
"""k-kappa, by model and features."""
FUSED = ("lex.all+prosody", "lex.all+dur")


@dataclass(frozen=True)
class Row:
    model: str
    features: str
    parts: tuple[str, ...] = ()
    note: str = ""

    @property
    def is_skipped(self) -> bool:
        return self.note.startswith("skipped")


def plan_rows(settings: LaiSettings, lacking: Mapping[str, str]) -> list[Row]:
    """With times but no audio, each combination with `prosody` is also run with `dur` in its place."""
    sets = list(settings.sets)
    if "contours" in lacking and "timing" not in lacking:
        sets = list(dict.fromkeys([*sets, *(name.replace("+prosody", "+dur") for name in sets)]))
    rows = [_row(*pair, lacking) if pair[1] == "prosody" else Row(*pair) for pair in BASELINES]
    rows += [_row(model, features, lacking) for features in sets for model in settings.classifiers]
    if "blstm" in settings.classifiers:
        fused = [features for features in FUSED if features in sets]
        rows += [_row(f"blstm:{level}", name, lacking) for name in fused for level in ("decision", "intermediate")]
    return rows


def _row(model: str, features: str, lacking: Mapping[str, str]) -> Row:
    for name in set_names([features]):
        if (vital := VITAL.get(name)) in lacking:
            return Row(model, features, note=f"skipped: {lacking[str(vital)]}")
    parts = parts_of([features])
    missing = ", ".join(part for part in parts if part in lacking)
    return Row(model, features, tuple(part for part in parts if part not in lacking), missing and f"without {missing}")
