"""A semi-Markov conditional random field over paragraphs.

It scores each segmentation by its boundary logits and its paragraph lengths. A gap's probability is its marginal.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from speechseg.core.arrays import Floats, Integers
from speechseg.core.layers import BoundaryPosteriors

WORD_KNOTS = np.log([4, 10, 20, 35, 55, 85, 130, 200, 400])
FEW_SENTENCES = 2
LENGTH_SCORES = len(WORD_KNOTS) + FEW_SENTENCES
"""A score at each knot, between which it is interpolated, and one more for paragraphs of one and of two sentences."""
MAX_SENTENCES = 64
RUN = 3


def paragraph_marginals(
    logits: Floats, length_scores: Floats, word_counts: Integers, must_break: Sequence[bool]
) -> tuple[Floats, float]:
    """Row i, column d: the probability that sentences i - d to i are a paragraph. Also the log partition function.

    The arguments have an element a sentence; the last logit is not used.
    """
    count = len(word_counts)
    scores = _paragraph_scores(logits, length_scores, word_counts, must_break)
    # Both are indexed by edge, and are padded so that every edge has a full band of neighbours.
    alpha, beta = np.full((2, count + MAX_SENTENCES + 1), -np.inf)
    alpha[MAX_SENTENCES] = beta[count] = 0
    for last in range(count):
        alpha[MAX_SENTENCES + last + 1] = np.logaddexp.reduce(alpha[MAX_SENTENCES + last : last : -1] + scores[last])
    reach = np.arange(MAX_SENTENCES)
    for first in reversed(range(count)):
        beta[first] = np.logaddexp.reduce(scores[first + reach, reach] + beta[first + 1 + reach])
    alpha_at_start = alpha[MAX_SENTENCES + np.arange(count)[:, None] - reach]
    return np.exp(alpha_at_start + scores[:count] + beta[1 : count + 1, None] - beta[0]), float(beta[0])


def boundary_posteriors(
    logits: Floats, length_scores: Floats, word_counts: Integers, must_break: Sequence[bool]
) -> BoundaryPosteriors:
    count = len(word_counts)
    paragraphs = paragraph_marginals(logits, length_scores, word_counts, must_break)[0]
    # together[i, d] is the probability that sentences i - d and i share a paragraph.
    together = np.cumsum(paragraphs[:, ::-1], axis=1)[:, ::-1].copy()
    for distance in reversed(range(MAX_SENTENCES - 1)):
        together[:-1, distance] += together[1:, distance + 1]
    ends = np.arange(1, count + RUN - 1)
    lasts = np.minimum(ends, count - 1)
    runs = 1 - together[lasts, lasts - np.maximum(ends - RUN, 0)]
    return BoundaryPosteriors(np.clip(1 - together[1:, 1], 0, 1), np.clip(runs, 0, 1))


def length_uses(paragraphs: Floats, word_counts: Integers) -> Floats:
    """How much these paragraphs, laid out as `paragraph_marginals` gives them, draw on each length score."""
    place = np.interp(_log_words(word_counts), WORD_KNOTS, np.arange(len(WORD_KNOTS))).ravel()
    knot, shares = place.astype(int), paragraphs.ravel()
    uses = np.bincount(knot, shares * (1 + knot - place), len(WORD_KNOTS) + 1)
    uses += np.bincount(knot + 1, shares * (place - knot), len(WORD_KNOTS) + 1)
    return np.append(uses[:-1], paragraphs[:, :FEW_SENTENCES].sum(axis=0))


def _log_words(word_counts: Integers) -> Floats:
    reached = np.concatenate([[0], np.cumsum(word_counts)])
    firsts = np.maximum(np.arange(len(word_counts))[:, None] - np.arange(MAX_SENTENCES), 0)
    return np.asarray(np.log(reached[1:, None] - reached[firsts]))


def _paragraph_scores(
    logits: Floats, length_scores: Floats, word_counts: Integers, must_break: Sequence[bool]
) -> Floats:
    turns = np.concatenate([[0], np.cumsum(must_break[:-1])])
    firsts = np.arange(len(word_counts))[:, None] - np.arange(MAX_SENTENCES)
    scores = np.interp(_log_words(word_counts), WORD_KNOTS, length_scores[: len(WORD_KNOTS)])
    scores[:, :FEW_SENTENCES] += length_scores[len(WORD_KNOTS) :]
    scores[:-1] += logits[:-1, None]
    scores[(firsts < 0) | (turns[np.maximum(firsts, 0)] != turns[:, None])] = -np.inf
    return np.pad(scores, ((0, MAX_SENTENCES), (0, 0)), constant_values=-np.inf)
