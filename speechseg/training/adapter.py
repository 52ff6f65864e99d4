"""Fitting an adapter: a linear correction to the fusion's logits and length scores. It needs no torch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from speechseg.core.arrays import Floats
from speechseg.models.fusion import Fusion, adapter_inputs, adapter_names, next_words
from speechseg.models.manifest import Adapter
from speechseg.models.semicrf import LENGTH_SCORES, MAX_SENTENCES, length_uses, paragraph_marginals

_MIN_USES = 4
_MAX_FIRST_WORDS = 300
# As shares of the penalty. How often and how long are what styles differ in most.
_FIRST_WORD_PENALTY, _LENGTH_PENALTY, _LOGIT_PENALTY, _BIAS_PENALTY = 0.03, 0.02, 0.05, 0.002
_MAX_STEPS = 50
_REMEMBERED_STEPS = 10


@dataclass(frozen=True)
class _Example:
    """One recording."""

    logits: Floats
    length_scores: Floats
    features: Floats
    table: pd.DataFrame

    def loss(self, weights: Floats) -> tuple[float, Floats]:
        """The negative log likelihood of the reference breaks, and its gradient."""
        word_counts, forced = self.table["word_count"].to_numpy(), self.table["must_break"].tolist()
        logits = self.logits + self.features @ weights[:-LENGTH_SCORES]
        length_scores = self.length_scores + weights[-LENGTH_SCORES:]
        expected, log_total = paragraph_marginals(logits, length_scores, word_counts, forced)
        reference = self._reference()
        score = reference[:-1].sum(axis=1) @ logits[:-1] + length_uses(reference, word_counts) @ length_scores
        excess = expected - reference
        gradient = np.append(excess[:-1].sum(axis=1) @ self.features[:-1], length_uses(excess, word_counts))
        return log_total - float(score), gradient

    def _reference(self) -> Floats:
        """Laid out as `paragraph_marginals` does. A paragraph too long for the model is cut."""
        paragraphs, size = np.zeros((len(self.table), MAX_SENTENCES)), 0
        for index, ends in enumerate(self.table["reference_break"].fillna(True) | self.table["must_break"]):
            size += 1
            if ends or size == MAX_SENTENCES:
                paragraphs[index, size - 1], size = 1, 0
        return paragraphs


def fit_adapter(
    fusion: Fusion, recordings: Sequence[tuple[pd.DataFrame, dict[str, Floats]]], penalty: float
) -> Adapter:
    """Each recording is its table and its fusion inputs."""
    uses = Counter(word for table, _ in recordings for word in next_words(table) if word)
    words = [word for word, count in uses.most_common(_MAX_FIRST_WORDS) if count >= _MIN_USES]
    scores = [fusion.scores(inputs) for _, inputs in recordings]
    raw = [adapter_inputs(logits, inputs) for (logits, _), (_, inputs) in zip(scores, recordings, strict=True)]
    # Timing and prosody are nought where absent, and must then still pull neither way.
    centre, spread = np.vstack(raw).mean(axis=0), np.maximum(np.vstack(raw).std(axis=0), 0.2)
    centre[1 + recordings[0][1]["text"].shape[1] :], spread[-1] = 0, 1
    examples = [
        _Example(
            *own, np.hstack([(rows - centre) / spread, np.equal.outer(next_words(table), np.array(words, str))]), table
        )
        for own, rows, (table, _) in zip(scores, raw, recordings, strict=True)
    ]
    shares = [_LOGIT_PENALTY, *[1.0] * (len(centre) - 2), _BIAS_PENALTY, *[_FIRST_WORD_PENALTY] * len(words)]
    penalties = penalty * np.array([*shares, *[_LENGTH_PENALTY] * LENGTH_SCORES])

    def objective(weights: Floats) -> tuple[float, Floats]:
        losses, gradients = zip(*(example.loss(weights) for example in examples), strict=True)
        return sum(losses) + penalties @ weights**2 / 2, sum(gradients) + penalties * weights

    squares = np.sum([np.square(example.features).sum(axis=0) for example in examples], axis=0)
    curvature = penalties + 0.15 * np.append(squares, np.full(LENGTH_SCORES, sum(map(len, raw)) / 5))
    weights = _minimised(objective, curvature)
    linear = weights[: len(centre)] / spread
    linear[-1] -= linear @ centre
    return Adapter(
        weights=dict(zip(adapter_names(fusion.manifest.inputs), linear.round(5).tolist(), strict=True)),
        first_words=dict(zip(words, weights[len(centre) : -LENGTH_SCORES].round(4).tolist(), strict=True)),
        length_scores=weights[-LENGTH_SCORES:].round(4).tolist(),
    )


def _minimised(objective: Callable[[Floats], tuple[float, Floats]], curvature: Floats) -> Floats:
    """L-BFGS from nought, given a guess at the Hessian's diagonal."""
    point: Floats = np.zeros(len(curvature))
    value, gradient = objective(point)
    history: list[tuple[Floats, Floats]] = []
    for _ in range(_MAX_STEPS):
        direction, shares = -gradient, []
        for step, change in reversed(history):
            shares.append(step @ direction / (step @ change))
            direction = direction - shares[-1] * change
        direction = direction / curvature
        for (step, change), share in zip(history, reversed(shares), strict=True):
            direction = direction + (share - change @ direction / (step @ change)) * step
        promised = -float(gradient @ direction)
        if promised < 0.01:
            break
        while (found := objective(point + direction))[0] > value - 1e-4 * promised and promised > 1e-6:
            direction, promised = direction / 3, promised / 3
        history = [*history, (direction, found[1] - gradient)][-_REMEMBERED_STEPS:]
        point, (value, gradient) = point + direction, found
    return point
