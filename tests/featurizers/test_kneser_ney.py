import numpy as np
import pytest

from speechseg.featurizers.sets.kneser_ney import NgramCounts, discounts
from speechseg.featurizers.sets.language_model import load
from tests.builders import TALK_TEXT, write

pytest.importorskip("kenlm", reason="the [linguistics] extra is not installed")
SENTENCES = [sentence.split() for sentence in TALK_TEXT.lower().replace("?", ".").split(".")]


def model_of(sentences, order, folder):
    return load(write(folder / "model.arpa", "".join(NgramCounts(sentences, 5).arpa(order))))


def test_a_bigram_model_worked_by_hand(tmp_path):
    # Discounts fall back to 0.5, 1, 1.5. Words follow this many others: a 1, b 2, </s> 1; so half of the mass is
    # spread over those three and <unk>, and p(a) = p(</s>) = 0.5/4 + 1/8, p(b) = 1/4 + 1/8, p(<unk>) = 1/8.
    model = model_of([["a", "b"], ["b"]], 2, tmp_path)
    a_first, b_after_a, end_after_b = 0.5 / 2 + 0.5 * 0.25, 0.5 / 1 + 0.5 * 0.375, 1 / 2 + 0.5 * 0.25
    assert [10**score for score, *_ in model.full_scores("a b")] == pytest.approx(
        [a_first, b_after_a, end_after_b], 1e-4
    )
    assert [10**score for score, *_ in model.full_scores("z")] == pytest.approx([0.5 * 0.125, 0.25], 1e-4)


def test_discounts_worked_by_hand():
    # Ten n-grams occur once, five twice, three thrice and two four times: Y = 10 / 20.
    counts = np.repeat([1, 2, 3, 4, 9], [10, 5, 3, 2, 1])
    assert discounts(counts) == pytest.approx([0, 1 - 1 * 5 / 10, 2 - 1.5 * 3 / 5, 3 - 2 * 2 / 3])


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("context", ["", "good", "of the", "never seen"])
def test_every_context_gives_a_distribution(order, context, tmp_path):
    model, place = model_of(SENTENCES, order, tmp_path), len(context.split())
    following = {"", "unheard-of", *(word for sentence in SENTENCES for word in sentence)}
    scores = [list(model.full_scores(f"{context} {word}"))[place][0] for word in following]
    assert sum(10**score for score in scores) == pytest.approx(1, abs=1e-3)
