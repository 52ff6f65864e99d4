import numpy as np
import pytest

pytest.importorskip("sklearn", reason="the [train] extra is not installed")

from speechseg.models.model import load_model
from speechseg.models.registry import BUNDLED
from speechseg.training.distillation import with_soft_targets
from speechseg.training.examples import LabelledText, Windowing


def text(labels):
    return LabelledText([f"Sentence {number}." for number in range(len(labels) + 1)], [*labels, True])


def test_targets_mix_the_reference_with_the_calibrated_teacher():
    # Where the teacher says -9, one gap in four is a break. Where it says -1, three in four are.
    texts = [text([True, False, False, False]), text([False, True, True, True])] * 500
    logits = [np.full(4, -9.0), np.full(4, -1.0)] * 500
    low, high, *_ = with_soft_targets(texts, logits, weight=0.8)
    assert low.soft_targets == pytest.approx([0.4, 0.2, 0.2, 0.2], abs=0.005)
    assert high.soft_targets == pytest.approx([0.6, 0.8, 0.8, 0.8], abs=0.005)


def test_a_corpus_without_breaks_keeps_its_labels():
    texts = [text([False, False])]
    assert with_soft_targets(texts, [np.array([1.0, 2.0])], weight=0.8) == texts


@pytest.mark.parametrize("first", [0, 3])
def test_each_gap_is_trained_on_its_own_soft_target(first):
    plain, targets = text([False] * 20), [number / 100 for number in range(20)]
    windowing = Windowing(load_model(BUNDLED["english"]).encoder.tokenizer, window_tokens=20, sentence_tokens=8)
    windows = windowing.examples(LabelledText(plain.sentences, plain.ends_paragraph, targets), 0, first)
    assert len(windows) > 3
    assert [label for window in windows for label in window.labels] == targets[first:]
