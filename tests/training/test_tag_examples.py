from itertools import islice

from tokenizers import Tokenizer, models, pre_tokenizers

from speechseg.models import tags
from speechseg.training.examples import LabelledText
from speechseg.training.tag_examples import tag_stream

WORDS = ["well", "did", "it", "rise", "high"]
MARKS = [tags.COMMA, tags.NO_MARK, tags.NO_MARK, tags.NO_MARK, tags.QUESTION_MARK]


def windows():
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "it"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    text = LabelledText(["Well, did it rise high?"] * 200, [False] * 200)
    return list(islice(tag_stream([[text]], [1], tokenizer, size=34, seed=0), 300))


def test_each_word_of_a_window_has_its_own_mark():
    for window in windows():
        assert window.marks == [MARKS[window.ids[end]] for end in window.ends]


def test_some_windows_are_short_texts_which_open_with_a_sentence():
    short = [window for window in windows() if len(window.ids) < 32]
    assert 15 < len(short) < 60
    assert {WORDS[window.ids[0]] for window in short} == {"well"}
    assert min(len(window.ids) for window in short) < 5
