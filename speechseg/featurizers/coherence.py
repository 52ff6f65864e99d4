"""Lexical coherence across each gap (Lai et al., section 2.4).

Document frequencies are counted over the recording's own sentences, so nothing is fitted beforehand.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from speechseg.core.arrays import Floats, shifted
from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import Column, FeatureExtractor, SentenceExtractor

BLOCK = 3
_CHAIN_HIATUS = 10


def _cosine(left: Mapping[Any, float], right: Mapping[Any, float]) -> float:
    norms = math.hypot(*left.values()) * math.hypot(*right.values())
    return sum(weight * right[term] for term, weight in left.items() if term in right) / norms if norms else 0.0


def _summed(vectors: Iterable[Mapping[str, float]]) -> dict[str, float]:
    total: dict[str, float] = defaultdict(float)
    for vector in vectors:
        for term, weight in vector.items():
            total[term] += weight
    return total


def block_similarity(vectors: Sequence[Mapping[str, float]], size: int) -> Floats:
    """For each gap, the cosine between the `size` sentences before it and those after."""
    return np.array(
        [
            _cosine(_summed(vectors[max(0, gap - size) : gap]), _summed(vectors[gap : gap + size]))
            for gap in range(1, len(vectors))
        ]
    )


def vector_similarity(vectors: Floats, size: int) -> Floats:
    """The same, for a dense vector a sentence."""
    reached = np.cumsum(np.pad(vectors, ((size + 1, size), (0, 0))), axis=0, dtype=float)
    blocks = reached[size:] - reached[:-size]
    before, after = blocks[1 : len(vectors)], blocks[size + 1 : size + len(vectors)]
    norms = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
    return np.asarray(np.sum(before * after, axis=1) / np.maximum(norms, 1e-6))


def smoothed(values: Floats) -> Floats:
    """A moving average of three."""
    around = np.array([shifted(values, -1), values, shifted(values, 1)])
    return np.where(np.isnan(values), np.nan, np.nansum(around, 0) / np.maximum(np.sum(~np.isnan(around), 0), 1))


def depth_scores(similarity: Floats) -> Floats:
    """TextTiling's depth: how far a gap lies below the nearest peak on each side, summed."""
    left, right = similarity.copy(), similarity.copy()
    for gap in range(1, len(similarity)):
        if similarity[gap - 1] >= similarity[gap]:
            left[gap] = left[gap - 1]
        if similarity[-gap] >= similarity[-gap - 1]:
            right[-gap - 1] = right[-gap]
    return left + right - 2 * similarity


def chain_cohesion(sentences: Sequence[Sequence[str]], shortest: int = 1) -> Floats:
    """For each gap, the cosine between the lexical chains that touch the blocks on its two sides.

    A chain is a term's run of mentions with no long hiatus, weighted by their number and by how little it spans.
    """
    mentions = defaultdict(list)
    for index, terms in enumerate(sentences):
        for term in terms:
            mentions[term].append(index)
    shared, before, after = np.zeros((3, len(sentences) + 2 * BLOCK))
    for places in mentions.values():
        cuts = [at for at in range(1, len(places)) if places[at] - places[at - 1] > _CHAIN_HIATUS]
        for opening, stop in pairwise([0, *cuts, len(places)]):
            if stop - opening >= shortest:
                first, last = places[opening], places[stop - 1]
                square = ((stop - opening) * math.log((len(sentences) + 1) / (last - first + 1))) ** 2
                before[first : last + BLOCK] += square
                after[max(0, first - BLOCK) : last] += square
                shared[first:last] += square
    return np.asarray(shared / np.maximum(np.sqrt(before * after), 1e-12))[: len(sentences) - 1]


def _extract(context: FeatureContext) -> dict[str, Any]:
    stems = [list(map(context.language.stem, tokens)) for tokens in context.tokens]
    content = [[term for term in terms if term not in context.language.stop_words] for terms in stems]
    frequency = Counter(term for terms in content for term in set(terms))
    vectors = [
        {term: count * math.log((len(content) + 1) / frequency[term]) for term, count in Counter(terms).items()}
        for terms in content
    ]
    similarity = smoothed(block_similarity(vectors, BLOCK))
    by_gap = {
        "tfidf_similarity": similarity,
        "tfidf_depth": depth_scores(similarity),
        "tfidf_next": block_similarity(vectors, 1),
        "chain_all": chain_cohesion(stems),
        "chain_repeated": chain_cohesion(stems, shortest=2),
        "chain_content": chain_cohesion(content),
    }
    values = {name: np.append(gaps, np.nan) for name, gaps in by_gap.items()}
    return {**values, "tfidf_prev": shifted(values["tfidf_next"], -1)}


EXTRACTOR: SentenceExtractor = FeatureExtractor(
    "coherence",
    [
        Column("tfidf_similarity", "TF-IDF cosine of the three sentences up to here with the next three, smoothed."),
        Column("tfidf_depth", "TextTiling's depth score of that similarity."),
        Column("tfidf_prev", "TF-IDF cosine with the sentence before."),
        Column("tfidf_next", "TF-IDF cosine with the sentence after."),
        Column("chain_all", "Cohesion across the following gap, by lexical chains of all stems."),
        Column("chain_repeated", "The same, by chains of two mentions or more."),
        Column("chain_content", "The same, by chains of content words."),
    ],
    _extract,
)
