"""Paired tests between the rows that Lai et al.'s conclusions rest on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from speechseg.evaluation.bootstrap import interval, p_value
from speechseg.evaluation.metrics import Counts, resampled_gains, scores
from speechseg.papers.lai.rows import FUSED, Row

_COLUMNS = ["finding", "better", "worse", "difference", "low", "high", "p"]
# A row is a model and a feature set. The paper has the first of each pair ahead.
_FINDINGS = {
    "Cue words beat coherence": [("blstm cw", "blstm lex.coh")],
    "Cue words beat syntax and language models": [("blstm cw", "blstm syntax"), ("blstm cw", "blstm lm")],
    "Prosody beats durations alone": [("blstm prosody", "blstm dur")],
    "Combined features beat their parts": [
        ("blstm cw+bow", "blstm cw"),
        ("blstm cw+bow", "blstm bow"),
        ("blstm lex.all", "blstm lex.base"),
        *((f"blstm {fused}", "blstm lex.all") for fused in FUSED),
    ],
    "The BLSTM beats AdaBoost": [(f"blstm {name}", f"adaboost {name}") for name in ("lex.all", *FUSED)],
    "AdaBoost beats the SVM": [(f"adaboost {name}", f"svm {name}") for name in ("lex.all", *FUSED)],
    "Feature fusion beats decision fusion": [(f"blstm {name}", f"blstm:decision {name}") for name in FUSED],
    "Intermediate fusion is best": [
        (f"blstm:intermediate {name}", f"{rival} {name}") for name in FUSED for rival in ("blstm", "blstm:decision")
    ],
}


def paired_tests(counts: Mapping[Row, Sequence[Counts]]) -> pd.DataFrame:
    """Of the pairs whose rows were both run. Every row has its documents in one order."""
    by_name = {f"{row.model} {row.features}": own for row, own in counts.items()}

    def tests() -> Iterator[list[object]]:
        for finding, pairs in _FINDINGS.items():
            for better, worse in pairs:
                if better in by_name and worse in by_name:
                    difference = scores(by_name[better])["k_kappa"] - scores(by_name[worse])["k_kappa"]
                    gains = resampled_gains(by_name[better], by_name[worse])
                    yield [finding, better, worse, round(difference, 4), *interval(gains), round(p_value(gains), 3)]

    return pd.DataFrame(tests(), columns=_COLUMNS)
