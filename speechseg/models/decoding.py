"""Choosing all the breaks of a document together, from each gap's probability.

A threshold breaks twice where two neighbouring gaps are both likely, and never where the chance is spread over
three. So a break earns both for its own gap and for each run of three gaps that it is the first to mark.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from speechseg.core.arrays import Floats, Integers, logit, sigmoid
from speechseg.models.semicrf import RUN, BoundaryPosteriors
from speechseg.settings import BreakSettings

_LOGIT_SHIFT = {"short": 0.7, "medium": 0.0, "long": -0.7}
_WALL_OF_TEXT = {"short": 150, "medium": 250, "long": 400}
_USUAL_PROBABILITY = 0.19
_QUIET_GAP = 0.15
_OWN_GAP_WEIGHT = 0.75
_STYLE_DAMPING = 0.3
_SHORT_PARAGRAPH_COSTS = np.array([0.2, 0.1, 0.0])
_NOTE_SENTENCES = 3
_KEPT_PARAGRAPH_WORDS = 150
# Each of these outweighs everything before it.
_PAST_THE_WALL, _TOO_FEW_SENTENCES, _PAST_MAX_WORDS = 1e2, 1e5, 1e8


def choose_breaks(
    posteriors: BoundaryPosteriors,
    word_counts: Integers,
    must_break: Sequence[bool],
    settings: BreakSettings,
    model_threshold: float,
    kept_breaks: bool = False,
    shorter: float = 0.0,
) -> list[int]:
    """The first sentence of every paragraph, from 0.

    `kept_breaks` says that the forced breaks are an author's. `shorter` is added to every logit.
    """
    probabilities = posteriors.gaps
    edges = [0, *(gap + 1 for gap in range(len(probabilities)) if must_break[gap]), len(word_counts)]
    if settings.threshold is None:
        gains = _gains(posteriors, model_threshold, _LOGIT_SHIFT[settings.length] + shorter)
    else:
        gains = np.repeat(probabilities[:, None] - _shifted(settings.threshold, -shorter), RUN, axis=1)
    paragraph_starts = []
    for first, stop in pairwise(edges):
        words = word_counts[first:stop].sum()
        is_note = settings.threshold is None and stop - first <= _NOTE_SENTENCES
        stays_whole = is_note or (kept_breaks and words <= _KEPT_PARAGRAPH_WORDS)
        if stays_whole and words <= _most_words(settings):
            paragraph_starts.append(first)
        else:
            paragraph_starts += [
                first + at for at in _viterbi(gains[first : stop - 1], word_counts[first:stop], settings)
            ]
    return paragraph_starts


def _shifted(probability: float, step: float) -> float:
    return float(sigmoid(logit(probability) + step)) if step else probability


def _most_words(settings: BreakSettings) -> int:
    return settings.max_words or _WALL_OF_TEXT[settings.length]


def _gains(posteriors: BoundaryPosteriors, threshold: float, shorter: float) -> Floats:
    """For each gap, what a break earns if it closes a paragraph of one, two, or three or more sentences."""
    # A document whose every gap is likely would otherwise fall to pieces.
    level = (posteriors.gaps.sum() + 10 * _USUAL_PROBABILITY) / (len(posteriors.gaps) + 10)
    damping = _STYLE_DAMPING * (logit(level) - logit(_USUAL_PROBABILITY))
    run_threshold = 1 - (1 - threshold) * (1 - _QUIET_GAP) ** (RUN - 1)
    runs = sigmoid(logit(posteriors.runs) + shorter) - sigmoid(logit(run_threshold) + damping)
    newly_marked = np.cumsum(np.column_stack([runs[2:], runs[1:-1], runs[:-2]]), axis=1)
    own = _OWN_GAP_WEIGHT * (sigmoid(logit(posteriors.gaps) + shorter) - sigmoid(logit(threshold) + damping))
    return np.asarray(newly_marked + own[:, None] - _SHORT_PARAGRAPH_COSTS)


def _viterbi(gains: Floats, word_counts: Integers, settings: BreakSettings) -> list[int]:
    """Dynamic programming over where the last paragraph opens."""
    reached = np.concatenate([[0], np.cumsum(word_counts)])
    most_words, too_long = _most_words(settings), _PAST_MAX_WORDS if settings.max_words else _PAST_THE_WALL
    within_reach = np.searchsorted(reached, reached - min(most_words, reached[-1]))
    scores, previous = np.zeros(len(reached)), np.zeros(len(reached), int)
    for stop in range(1, len(reached)):
        firsts = np.arange(min(within_reach[stop], max(0, stop - 2 * settings.min_sentences)), stop)
        sentences = stop - firsts
        totals = scores[firsts] - too_long * ((firsts < within_reach[stop]) & (sentences > 1))
        totals -= _TOO_FEW_SENTENCES * (sentences < settings.min_sentences)
        if stop <= len(gains):
            totals += gains[stop - 1, np.minimum(sentences, RUN) - 1]
        best = totals.argmax()
        scores[stop], previous[stop] = totals[best], firsts[best]
    paragraph_starts = [int(previous[-1])]
    while paragraph_starts[-1]:
        paragraph_starts.append(int(previous[paragraph_starts[-1]]))
    return paragraph_starts[::-1]
