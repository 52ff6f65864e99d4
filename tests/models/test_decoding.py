from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from speechseg.core.layers import BoundaryPosteriors
from speechseg.models.decoding import Constraints, choose_breaks
from speechseg.models.manifest import Decoding
from speechseg.settings import BreakSettings


def paragraph_starts(probabilities, words=10, forced=(), doubts=None, **settings):
    size = len(probabilities) + 1
    must_break = [gap in forced for gap in range(size)]
    gaps = np.array(probabilities, float)
    unbroken = np.pad(1 - gaps, 2, constant_values=1)
    posteriors = BoundaryPosteriors(gaps, 1 - unbroken[2:] * unbroken[1:-1] * unbroken[:-2])
    constraints = Constraints(np.broadcast_to(words, size), must_break, end_doubts=doubts)
    return choose_breaks(posteriors, constraints, BreakSettings(**settings), Decoding(threshold=0.27, doubt_cost=2))


def test_a_threshold_is_a_plain_threshold():
    assert paragraph_starts([0.6, 0.7, 0.1, 0.5, 0.51], threshold=0.5) == [0, 1, 2, 5]


def test_of_two_likely_neighbours_only_the_likelier_breaks():
    assert paragraph_starts([0.05] * 4 + [0.32, 0.36] + [0.05] * 4) == [0, 6]


def test_a_break_moves_from_a_doubtful_end_of_a_sentence_to_a_sure_one():
    probabilities, doubts = [0.05] * 4 + [0.45, 0.55] + [0.05] * 4, np.full(11, 0.02)
    assert paragraph_starts(probabilities, doubts=doubts) == [0, 6]
    doubts[5] = 0.5
    assert paragraph_starts(probabilities, doubts=doubts) == [0, 5]


def test_a_chance_spread_over_three_gaps_breaks_once():
    assert paragraph_starts([0.15] * 4 + [0.25, 0.26, 0.25] + [0.15] * 4) == [0, 6]


def test_a_short_note_stays_whole_unless_the_speaker_changes():
    assert paragraph_starts([0.9, 0.9]) == [0]
    assert paragraph_starts([0.0, 0.0], forced=[1]) == [0, 2]
    assert paragraph_starts([]) == [0]


def test_no_wall_of_text_and_no_run_of_one_liners():
    assert max(np.diff([*paragraph_starts([0.01] * 99), 100])) <= 25
    assert np.median(np.diff(paragraph_starts([0.5] * 99))) >= 3


def test_lengths_are_ordered():
    probabilities = np.random.default_rng(0).beta(1, 4, 500)
    short, medium, long = (
        len(paragraph_starts(probabilities, length=length)) for length in ("short", "medium", "long")
    )
    assert short > 1.2 * medium > 1.44 * long


GAPS = st.lists(st.tuples(st.floats(0, 1), st.integers(1, 60)), min_size=1, max_size=30)


@given(GAPS, st.integers(1, 200), st.integers(1, 6))
def test_max_words_always_holds(gaps, most, fewest):
    probabilities, words = zip(*gaps, strict=True)
    edges = [*paragraph_starts(probabilities[:-1], words, max_words=most, min_sentences=fewest), len(words)]
    assert all(sum(words[first:stop]) <= most or stop == first + 1 for first, stop in pairwise(edges))


@given(GAPS, st.integers(1, 12))
def test_min_sentences_holds_where_there_are_enough(gaps, fewest):
    probabilities, words = zip(*gaps, strict=True)
    assert min(np.diff([*paragraph_starts(probabilities[:-1], words, min_sentences=fewest), len(words)])) >= min(
        fewest, len(words)
    )
