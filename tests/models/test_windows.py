from concurrent.futures import CancelledError
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg.core.layers import Encoded
from speechseg.core.threads import in_background
from speechseg.models.model import load_model
from speechseg.models.registry import BUNDLED
from speechseg.models.tokens import tokenise
from speechseg.models.weighting import EdgeLoss, position_weights
from speechseg.models.windows import Overlap, SpecialTokens, Window, pack, plan_windows, shorten
from speechseg.settings import WindowSettings

NO_LOSS = EdgeLoss((), ())
STRIDES = st.none() | st.integers(1, 8) | st.builds(Overlap, st.floats(0, 0.9))


def test_single_prediction_windows_share_one_sentence():
    assert plan_windows([4] * 8, capacity=22) == [Window(0, 4, 3), Window(3, 7, 3), Window(6, 8, 2)]


def test_a_stride_moves_on_by_sentences_and_never_past_the_last_scored():
    assert [window.start for window in plan_windows([4] * 9, 27, stride=2)] == [0, 2, 4]
    assert [window.start for window in plan_windows([4] * 9, 27, stride=50)] == [0, 3, 6]


def test_an_overlap_moves_on_by_tokens():
    # The first window scores 30 tokens in six sentences, and 21 of them lie in its first three.
    assert plan_windows([6, 6, 6, 2, 2, 2, 2, 6, 6], 35, Overlap(0.3))[1].start == 3


@given(st.lists(st.integers(0, 10), min_size=1, max_size=40), st.integers(24, 60), STRIDES)
def test_every_sentence_is_scored_within_the_capacity(lengths, capacity, stride):
    windows = plan_windows(lengths, capacity, stride)
    scored = [index for window in windows for index in range(window.start, window.start + window.scored)]
    assert (sorted(set(scored)) if stride else scored) == list(range(len(lengths)))
    assert all(2 + sum(length + 1 for length in lengths[window.start : window.stop]) <= capacity for window in windows)


def test_packing():
    packed = pack([[[5, 6], [7]], [[8]]], SpecialTokens(opening=1, closing=2, sentence=9, padding=0))
    assert packed["ids"].tolist() == [[1, 5, 6, 9, 7, 9, 2], [1, 8, 9, 2, 0, 0, 0]]
    assert packed["marks"].tolist() == [[3, 5], [2, 0]]
    assert packed["mask"].sum(axis=1).tolist() == [7, 4]


def test_a_long_sentence_keeps_both_ends():
    assert shorten(range(100), 8) == [0, 1, 2, 3, 4, 97, 98, 99]


@pytest.mark.parametrize(
    ("weighting", "expected"),
    [("uniform", [1] * 6), ("linear", [0.1, 0.55, 1, 1, 0.55, 0.1]), ("polynomial", [0.1, 0.775, 1, 1, 0.775, 0.1])],
)
def test_the_papers_weights_by_hand(weighting, expected):
    assert position_weights(6, WindowSettings(weighting=weighting, k=2, p=2, epsilon=0.1), NO_LOSS) == pytest.approx(
        expected
    )


def test_loss_based_weights_by_hand():
    edge_loss = EdgeLoss.from_windows([np.array([0.5, 0.3, 0.4, 0.1, 0.2, 0.4])] * 2)
    assert edge_loss == EdgeLoss([0.5, 0.3, 0.4], [0.4, 0.2, 0.1])
    weights = position_weights(7, WindowSettings(weighting="loss", k=3, epsilon=0.2), edge_loss)
    assert weights == pytest.approx(0.2 + 0.8 * np.array([0, 0.5, 0.5, 1, 1, 0.75, 0.25]))


def test_overlapping_predictions_are_a_weighted_mean():
    def reading(start, probability):
        return Window(start, start + 3, 3), Encoded(
            np.full(3, np.log(probability / (1 - probability))), np.full((3, 1), start)
        )

    combined = load_model(BUNDLED["english"]).encoder.combine(
        [reading(0, 0.2), reading(1, 0.8)], WindowSettings(weighting="linear", k=1, epsilon=0.5)
    )
    assert 1 / (1 + np.exp(-combined.logits)) == pytest.approx([0.2, 0.4, 0.6, 0.8])
    assert combined.states[:, 0] == pytest.approx([0, 1 / 3, 2 / 3, 1])


def test_text_cannot_spell_a_special_token():
    encoder = load_model(BUNDLED["english"]).encoder
    (tokens,) = tokenise(encoder.tokenizer, ["[SEP] [CLS] [SNT] [PAD]"], 32)
    assert not set(tokens) & set(vars(encoder.manifest.special).values())


def test_another_thread_can_stop_the_reading():
    stop, windows = Event(), []

    def graph(inputs):
        windows.append(inputs)
        stop.set()
        return encoder.graph(inputs)

    encoder = load_model(BUNDLED["english"]).encoder
    with pytest.raises(CancelledError), in_background(1, stop):
        replace(encoder, graph=graph).encode(["One more sentence."] * 500, WindowSettings())
    assert len(windows) == 1
