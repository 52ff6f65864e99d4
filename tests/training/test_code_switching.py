import pytest
from tokenizers import Tokenizer, models

from speechseg.training.examples import TrainingWindow

torch = pytest.importorskip("torch", reason="the [train] extra is not installed")
from speechseg.training.code_switching import find_translations, switched  # noqa: E402

WORDS = ["now", "Now", "jetzt", "but", "aber", "mais", ".", "!", "yet"]
# Words of one meaning share an axis.
TABLE = torch.eye(4)[[0, 0, 0, 1, 1, 1, 2, 2, 1]]
TOKENIZER = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "."))
WINDOW = TrainingWindow([[0, 3, 6], [8, 3, 6]], [True], 0)


def test_translations_are_near_words_that_the_corpus_lacks_in_any_case():
    found = find_translations(TABLE, TOKENIZER, [WINDOW])
    assert {WORDS[token]: {WORDS[other] for other in others} for token, others in found.items()} == {
        "now": {"jetzt"},
        "but": {"aber", "mais"},
        "yet": {"aber", "mais"},
    }


def test_a_repeated_word_stays_repeated_and_the_labels_stay():
    windows = list(switched([WINDOW] * 400, {3: [4, 5]}, 0.5, seed=0))
    assert all(window.sentences[0][1] == window.sentences[1][1] and window.labels == [True] for window in windows)
    assert {window.sentences[0][1] for window in windows} == {3, 4, 5}
    assert 90 < sum(window != WINDOW for window in windows) < 150
