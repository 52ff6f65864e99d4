from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg.models.semicrf import LENGTH_SCORES, WORD_KNOTS, boundary_posteriors

SCORES = st.floats(-4, 4)
SENTENCES = st.lists(st.tuples(SCORES, st.integers(1, 200), st.sampled_from([0, 0, 0, 1])), min_size=1, max_size=7)


@given(SENTENCES, st.lists(SCORES, min_size=LENGTH_SCORES, max_size=LENGTH_SCORES))
def test_chances_equal_a_sum_over_every_way_to_break(sentences, lengths):
    logits, words, forced = map(np.array, zip(*sentences, strict=True))
    ways = [way for way in product([0, 1], repeat=len(words) - 1) if all(way >= forced[:-1])]

    def weight(way):
        total = logits[:-1] @ way
        for first, stop in pairwise([0, *(np.flatnonzero(way) + 1), len(words)]):
            total += np.interp(np.log(words[first:stop].sum()), WORD_KNOTS, lengths[:-2])
            total += {1: lengths[-2], 2: lengths[-1]}.get(stop - first, 0)
        return np.exp(total)

    weights = list(map(weight, ways))
    runs = [[any(way[max(0, at - 2) : at + 1]) for at in range(len(words) + 1)] for way in ways]
    posteriors = boundary_posteriors(logits, np.array(lengths), words, forced.astype(bool).tolist())
    assert posteriors.gaps == pytest.approx(np.average(ways, 0, weights), abs=1e-9)
    assert posteriors.runs == pytest.approx(np.average(runs, 0, weights), abs=1e-9)


def test_without_length_scores_a_long_recording_keeps_its_logits():
    logits = np.random.default_rng(0).normal(0, 2, 3000)
    posteriors = boundary_posteriors(logits, np.zeros(LENGTH_SCORES), np.full(3000, 12), [False] * 3000)
    assert posteriors.gaps == pytest.approx(1 / (1 + np.exp(-logits[:-1])), abs=1e-6)
