"""Unsupervised segmenters. Each gives a flag for every gap between sentences."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from speechseg.core.arrays import Flags, Floats, Integers, shifted
from speechseg.featurizers.coherence import depth_scores, smoothed

_PRIORS = np.geomspace(0.01, 2, 16)
_FIRST_PRIOR = 0.2
_MAX_ROUNDS = 4
_LONGEST_SEGMENT = 100


def is_valley(curve: Floats) -> Flags:
    return np.asarray((curve < shifted(curve, -1)) & (curve <= shifted(curve, 1)))


def text_tiling(similarity: Floats) -> Flags:
    """Hearst's rule: break at each valley that is deeper than the valleys' mean less half their deviation."""
    curve = smoothed(np.nan_to_num(similarity))
    depths = depth_scores(curve)
    valleys = is_valley(curve)
    if not valleys.any():
        return valleys
    return np.asarray(valleys & (depths >= depths[valleys].mean() - depths[valleys].std() / 2))


def pooled_similarity(embeddings: Floats, size: int = 3) -> Floats:
    """For each gap, the cosine of the max-pooled sentences on its two sides (Abbasi et al.'s LLM-TextTiling)."""
    cosines = []
    for gap in range(1, len(embeddings)):
        before, after = embeddings[max(0, gap - size) : gap].max(axis=0), embeddings[gap : gap + size].max(axis=0)
        cosines.append(before @ after / max(np.linalg.norm(before) * np.linalg.norm(after), 1e-9))
    return np.array(cosines)


def bayes_seg(sentences: Sequence[Sequence[str]]) -> Flags:
    """Eisenstein and Barzilay's: each segment draws its words from its own distribution, under a Dirichlet prior.

    The likeliest segmentation, of any number of segments, and the prior's strength are found in turn.
    """
    vocabulary, terms = np.unique([term for sentence in sentences for term in sentence], return_inverse=True)
    reached = np.cumsum([0, *map(len, sentences)])
    seen = _times_seen(terms)
    prior, edges = _FIRST_PRIOR, [0, len(sentences)]

    def likelihoods(first: int, stop: int, prior: float) -> Floats:
        """The log likelihood of sentences from `first` to each later edge, a word at a time."""
        own = terms[reached[first] : reached[stop]]
        earlier = (
            seen[reached[first] : reached[stop]] - np.bincount(terms[: reached[first]], None, len(vocabulary))[own]
        )
        steps = np.log((earlier + prior) / (np.arange(len(own)) + prior * len(vocabulary)))
        return np.asarray(np.append(0, np.cumsum(steps))[reached[first + 1 : stop + 1] - reached[first]])

    for _ in range(_MAX_ROUNDS if len(vocabulary) else 0):
        best, previous = np.append(0, np.full(len(sentences), -np.inf)), np.zeros(len(reached), int)
        for first in range(len(sentences)):
            stop = min(len(sentences), first + _LONGEST_SEGMENT)
            totals = best[first] + likelihoods(first, stop, prior)
            better = first + 1 + np.flatnonzero(totals > best[first + 1 : stop + 1] + 1e-9)
            best[better], previous[better] = totals[better - first - 1], first
        edges = [len(sentences)]
        while edges[0]:
            edges.insert(0, int(previous[edges[0]]))
        fits = [sum(likelihoods(*span, own)[-1] for span in pairwise(edges)) for own in _PRIORS]
        if (refitted := float(_PRIORS[np.argmax(fits)])) == prior:
            break
        prior = refitted
    return np.isin(np.arange(1, len(sentences)), edges)


def _times_seen(terms: Integers) -> Integers:
    """How often each term has come before."""
    order = np.argsort(terms, kind="stable")
    seen = np.empty(len(terms), int)
    seen[order] = np.arange(len(terms)) - np.searchsorted(terms[order], terms[order])
    return seen
