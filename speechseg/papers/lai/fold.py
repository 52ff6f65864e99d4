"""One fold of Lai et al.'s cross-validation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import torch

from speechseg.core.arrays import Flags, Floats
from speechseg.evaluation.metrics import Counts, count, scores
from speechseg.featurizers.coherence import BLOCK, block_similarity, vector_similarity
from speechseg.featurizers.sets.catalogue import PARTS, SETS
from speechseg.featurizers.sets.dataset import Dataset, Example, FeatureMatrix
from speechseg.io.cache import JSON, Cache
from speechseg.lang.english import ENGLISH
from speechseg.papers.baselines import bayes_seg, text_tiling
from speechseg.papers.folds import Role
from speechseg.papers.lai.blstm import blstm
from speechseg.papers.lai.classifiers import Inputs, adaboost, svm
from speechseg.papers.lai.rows import BASELINES, Row
from speechseg.settings import Linguistics

# Raise it when a change to the code alters a row's result.
_VERSION = 2
_SHARES_OF_BREAKS = np.geomspace(0.5, 1.6, 9)


@dataclass(frozen=True)
class Fold:
    name: str
    examples: Sequence[Example]
    roles: Sequence[Role]
    rows: Sequence[Row]
    linguistics: Linguistics
    seed: int
    cache: Cache
    key: str
    """Of the talks and the settings."""


def run_fold(fold: Fold) -> list[list[Counts]]:
    """For each row, the counts of each test talk."""
    torch.set_num_threads(1)
    trial = _Trial(fold)

    def cached(row: Row) -> list[Counts]:
        key = [_VERSION, fold.key, fold.roles, row.model, row.features, row.parts]
        return [Counts(*one) for one in fold.cache.fetch("crossvalidate", lambda: key, JSON, partial(trial.test, row))]

    return list(map(cached, fold.rows))


class _Trial:
    def __init__(self, fold: Fold) -> None:
        self._fold = fold
        self._dataset = Dataset(fold.examples, [role == "train" for role in fold.roles], fold.linguistics, fold.seed)
        self._matrices: dict[str, FeatureMatrix] = {}
        sizes = [len(example.table) for example in fold.examples]
        self._edges = np.cumsum([0, *sizes])
        self._talks = np.repeat(np.arange(len(sizes)), sizes)
        self._labels = np.concatenate(
            [example.table["reference_break"].to_numpy(float, na_value=np.nan) for example in fold.examples]
        )
        self._training, self._validation = (
            np.repeat([own == role for own in fold.roles], sizes) & ~np.isnan(self._labels)
            for role in ("train", "validation")
        )

    @cached_property
    def _break_rate(self) -> float:
        return float(self._labels[self._training].mean())

    def _gaps(self, role: Role) -> dict[int, slice]:
        """By talk, its rows but the last."""
        examples = [example for example, own in enumerate(self._fold.roles) if own == role]
        return {example: slice(self._edges[example], self._edges[example + 1] - 1) for example in examples}

    def _counts(self, breaks: Flags, role: Role) -> list[Counts]:
        return [count(self._labels[gaps].tolist(), breaks[gaps].tolist()) for gaps in self._gaps(role).values()]

    def _inputs(self, parts: Iterable[str]) -> Inputs:
        for part in (parts := list(parts)):
            if part not in self._matrices:
                self._matrices[part] = PARTS[part].extract(self._dataset)
        return Inputs.of([self._matrices[part] for part in parts], self._training)

    def test(self, row: Row) -> list[Counts]:
        if (row.model, row.features) in BASELINES:
            return self._counts(self._baseline(row), "test")
        # The classifier's setting and its threshold are both chosen on the validation talks.
        candidates = (
            values > threshold
            for values in self._scores(row)
            for threshold in np.quantile(
                values[self._validation], 1 - np.minimum(1, self._break_rate * _SHARES_OF_BREAKS)
            )
        )
        return self._counts(max(candidates, key=lambda one: scores(self._counts(one, "validation"))["k_kappa"]), "test")

    def _scores(self, row: Row) -> Iterable[Floats]:
        if self._break_rate in (0, 1):
            return [np.zeros(len(self._labels))]
        if row.model in ("svm", "adaboost"):
            classifier = svm if row.model == "svm" else adaboost
            return classifier(self._inputs(row.parts), self._labels, self._training, self._fold.seed)
        rest = (self._labels, self._talks, self._training, self._validation, self._fold.seed)
        if row.model == "blstm":
            return [blstm([self._inputs(row.parts)], "feature", *rest)]
        sources = [self._inputs(part for part in row.parts if part in SETS[name]) for name in row.features.split("+")]
        return [blstm(sources, "decision" if row.model == "blstm:decision" else "intermediate", *rest)]

    def _baseline(self, row: Row) -> Flags:
        breaks = np.zeros(len(self._labels), bool)
        if row.model == "majority":
            return breaks | (self._break_rate > 0.5)
        if row.model == "random":
            return np.random.default_rng(self._fold.seed).random(len(breaks)) < self._break_rate
        vectors = self._inputs(row.parts or ["chains"]).numbers if row.features != "bow" else np.zeros((0, 0))
        for example, gaps in self._gaps("test").items():
            lemmas = self._fold.examples[example].annotation.lemmas
            content = [[lemma for lemma in sentence if lemma not in ENGLISH.stop_words] for sentence in lemmas]
            if row.model == "bayesseg":
                breaks[gaps] = bayes_seg(content)
            elif row.features == "bow":
                breaks[gaps] = text_tiling(block_similarity(list(map(Counter, content)), BLOCK))
            elif row.features == "prosody":
                breaks[gaps] = text_tiling(vector_similarity(vectors[gaps.start : gaps.stop + 1], BLOCK))
            else:
                breaks[gaps] = text_tiling(vectors[gaps, [one.name for one in PARTS["chains"].columns].index("lc_gt1")])
        return breaks
