import random

import numpy as np
import pytest

from speechseg.featurizers.coherence import block_similarity, vector_similarity
from speechseg.papers.baselines import bayes_seg, pooled_similarity, text_tiling


def test_bayes_seg_finds_the_number_of_topics_by_itself():
    draw = random.Random(0)
    topics = [topic for topic, size in enumerate([7, 12, 5, 9]) for _ in range(size)]
    sentences = [[f"{topic}-{draw.randrange(12)}" for _ in range(8)] for topic in topics]
    assert np.flatnonzero(bayes_seg(sentences)).tolist() == [6, 18, 23]
    assert bayes_seg([[], []]).tolist() == [False]
    assert bayes_seg([["one"]]).tolist() == []


def test_text_tiling_breaks_at_deep_valleys_alone():
    similarity = [0.9, 0.9, 0.5, 0.1, 0.5, 0.9, 0.9, 0.87, 0.84, 0.87, 0.9, 0.9, 0.5, 0.2, 0.5, 0.9, 0.9]
    assert np.flatnonzero(text_tiling(np.array(similarity))).tolist() == [3, 13]


def test_pooling_takes_the_maximum_on_each_side():
    # Across the middle gap, (1, 1, 0) meets (0, 1, 1).
    assert pooled_similarity(np.eye(3)[[0, 1, 1, 2]], size=2)[1] == pytest.approx(0.5)


@pytest.mark.parametrize("size", [1, 3])
def test_dense_and_sparse_similarity_agree(size):
    vectors = np.random.default_rng(0).random((7, 4))
    assert vector_similarity(vectors, size) == pytest.approx(
        block_similarity([dict(enumerate(v)) for v in vectors], size)
    )
