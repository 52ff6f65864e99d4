"""Lai et al.'s linear SVM and AdaBoost, and the inputs that they share with the BLSTM."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from speechseg.core.arrays import Flags, Floats
from speechseg.featurizers.sets.dataset import FeatureMatrix, Indicators, Numbers

_MAX_DEVIATIONS = 5
_SVM_COSTS = (0.002, 0.05)
_ROUNDS = (25, 50, 100)
_FEW_FEATURES = 8


@dataclass(frozen=True)
class Inputs:
    """A row a sentence. Numbers are standardised on the training rows, and a missing one is their mean."""

    numbers: Floats
    indicators: Any
    """A sparse matrix."""

    @classmethod
    def of(cls, blocks: Sequence[FeatureMatrix], training: Flags) -> Inputs:
        numbers = np.hstack([np.zeros((len(training), 0)), *(one.values for one in blocks if isinstance(one, Numbers))])
        known = np.ma.masked_invalid(numbers[training])
        scaled = (numbers - known.mean(axis=0).filled(np.nan)) / np.maximum(known.std(axis=0).filled(1), 1e-6)
        matrices = [sparse.csr_array((len(training), 1), dtype=np.float32)]
        for block in (one for one in blocks if isinstance(one, Indicators) and one.columns):
            columns = np.array([column for row in block.active for column in row], np.int32)
            starts = np.cumsum([0, *map(len, block.active)], dtype=np.int32)
            shape = (len(training), len(block.columns))
            matrices.append(sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape))
        clipped = np.clip(np.nan_to_num(scaled), -_MAX_DEVIATIONS, _MAX_DEVIATIONS)
        return cls(clipped.astype(np.float32), sparse.hstack(matrices, "csr"))

    @property
    def matrix(self) -> Any:
        if not self.indicators.nnz and self.numbers.size:
            return self.numbers
        return sparse.hstack([sparse.csr_array(self.numbers), self.indicators], "csr")


def svm(inputs: Inputs, labels: Floats, training: Flags, seed: int) -> Iterator[Floats]:
    """Every row's score, for each setting that validation chooses from."""
    matrix = inputs.matrix
    for cost in _SVM_COSTS:
        model = LinearSVC(C=cost, dual=False, tol=1e-3, class_weight="balanced", random_state=seed)
        yield model.fit(matrix[training], labels[training]).decision_function(matrix)


def adaboost(inputs: Inputs, labels: Floats, training: Flags, seed: int) -> Iterator[Floats]:
    matrix = inputs.matrix
    # Each split looks at some of the features, which is several times as fast.
    tree = DecisionTreeClassifier(max_depth=2, max_features=min(matrix.shape[1], _FEW_FEATURES + matrix.shape[1] // 8))
    # With unequal classes, a tree that never says "break" wins most rounds.
    weights = np.where(labels[training], 1 - labels[training].mean(), labels[training].mean())
    model = AdaBoostClassifier(tree, n_estimators=max(_ROUNDS), random_state=seed)
    try:
        model.fit(matrix[training], labels[training], weights)
    except ValueError:  # No tree does better than chance.
        yield np.zeros(len(labels))
        return
    for rounds, scores in enumerate(model.staged_decision_function(matrix), 1):
        if rounds in (*_ROUNDS, len(model.estimators_)):
            yield scores
