"""Choosing all the breaks of a document together, from each gap's probability.

A threshold breaks twice where two neighbouring gaps are both likely, and never where the probability is spread over
three. So a break earns both for its own gap and for each run of three gaps that it is the first to mark.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from speechseg.core.arrays import Flags, Floats, Integers, logit, sigmoid
from speechseg.core.layers import BoundaryPosteriors
from speechseg.models.manifest import Decoding
from speechseg.models.semicrf import RUN
from speechseg.settings import BreakSettings

_LOGIT_SHIFT = {"short": 0.7, "medium": 0.0, "long": -0.7}
_WALL_OF_TEXT = {"short": 150, "medium": 250, "long": 400}
_PRIOR_GAPS = 10
_SURE_END = 0.1
_KEPT_PARAGRAPH_WORDS = 150
# Penalties, each far larger than the one before: a limit is broken only to keep a later one.
_PAST_THE_WALL, _TOO_FEW_SENTENCES, _PAST_MAX_WORDS = 1e2, 1e5, 1e8


@dataclass(frozen=True)
class Constraints:
    """An element a sentence."""

    word_counts: Integers
    must_break: Sequence[bool]
    are_breaks_kept: bool = False
    """Whether the forced breaks are an author's."""
    end_doubts: Floats | None = None
    """Where the tagger ended the sentence, the probability that it is wrong."""


def choose_breaks(
    posteriors: BoundaryPosteriors,
    constraints: Constraints,
    settings: BreakSettings,
    decoding: Decoding,
    shorter: float = 0.0,
) -> list[int]:
    """The first sentence of every paragraph, from 0. `shorter` is added to every logit."""
    word_counts, is_forced = constraints.word_counts, np.array(constraints.must_break[:-1], dtype=bool)
    if settings.threshold is None:
        gains = _gains(posteriors, is_forced, decoding, _LOGIT_SHIFT[settings.length] + shorter)
        if constraints.end_doubts is not None:
            gains -= decoding.doubt_cost * np.maximum(constraints.end_doubts[:-1, None] - _SURE_END, 0)
    else:
        gains = np.repeat(posteriors.gaps[:, None] - _shifted(settings.threshold, -shorter), RUN, axis=1)
    paragraph_starts = []
    for first, stop in pairwise([0, *(np.flatnonzero(is_forced) + 1).tolist(), len(word_counts)]):
        words = word_counts[first:stop].sum()
        is_note = settings.threshold is None and stop - first <= decoding.note_sentences
        stays_whole = is_note or (constraints.are_breaks_kept and words <= _KEPT_PARAGRAPH_WORDS)
        if stays_whole and words <= _max_words(settings):
            paragraph_starts.append(first)
        else:
            within = _viterbi(gains[first : stop - 1], word_counts[first:stop], settings)
            paragraph_starts += [first + start for start in within]
    return paragraph_starts


def _shifted(probability: float, step: float) -> float:
    return float(sigmoid(logit(probability) + step)) if step else probability


def _max_words(settings: BreakSettings) -> int:
    return settings.max_words or _WALL_OF_TEXT[settings.length]


def _gains(posteriors: BoundaryPosteriors, is_forced: Flags, decoding: Decoding, shorter: float) -> Floats:
    """For each gap, what a break earns if it closes a paragraph of one, two, or three or more sentences."""
    # A prior on length: a document whose every gap is likely would otherwise fall to pieces.
    free, usual = posteriors.gaps[~is_forced], decoding.usual_probability
    level = (free.sum() + _PRIOR_GAPS * usual) / (len(free) + _PRIOR_GAPS)
    damping = decoding.damping * (logit(level) - logit(usual))
    run_threshold = 1 - (1 - decoding.threshold) * (1 - decoding.quiet_gap) ** (RUN - 1)
    runs = sigmoid(logit(posteriors.runs) + shorter) - sigmoid(logit(run_threshold) + damping)
    # A run that holds a change of speaker is marked whatever is chosen.
    runs[sliding_window_view(np.pad(is_forced, RUN - 1), RUN).any(axis=1)] = 0
    newly_marked = np.cumsum(np.column_stack([runs[2:], runs[1:-1], runs[:-2]]), axis=1)
    own = sigmoid(logit(posteriors.gaps) + shorter) - sigmoid(logit(decoding.threshold) + damping)
    return np.asarray(newly_marked + decoding.own_gap_weight * own[:, None] - [*decoding.short_paragraph_costs, 0])


def _viterbi(gains: Floats, word_counts: Integers, settings: BreakSettings) -> list[int]:
    """Dynamic programming over where the last paragraph opens."""
    reached = np.concatenate([[0], np.cumsum(word_counts)])
    max_words, too_long = _max_words(settings), _PAST_MAX_WORDS if settings.max_words else _PAST_THE_WALL
    within_reach = np.searchsorted(reached, reached - min(max_words, reached[-1]))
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
