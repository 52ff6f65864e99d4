import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg.core.transcript import Word
from speechseg.lang.english.spelling import spoken_forms
from speechseg.text.matching import carry_breaks, retime


def spans(text, heard):
    timed = [Word(word, second, second + 1) for second, word in enumerate(heard.split())]
    return {word.text: (word.start, word.end) for word in retime(list(map(Word, text.split())), timed).words}


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("1687,", "sixteen eighty seven"),
        ("1905", "nineteen oh five"),
        ("2007", "two thousand seven"),
        ("$1,250", "one thousand two hundred fifty dollars"),
        ("3.14%", "three point one four percent"),
        ("21st", "twenty first"),
        ("1980s", "nineteen eighties"),
        ("2:00", "two o'clock"),
        ("Café-au-lait", "cafe au lait"),
        ("“Don’t”", "don't"),
        ("—", ""),
    ],
)
def test_spoken_forms(written, spoken):
    assert spoken_forms(written) == spoken.split()


def test_numbers_and_hyphens_span_their_spoken_words():
    found = spans("In 1687. 20 well-known lines — end.", "in sixteen eighty seven twenty well known lines end")
    assert found == {
        **{"In": (0, 1), "1687.": (1, 4), "20": (4, 5), "well-known": (5, 7)},
        **{"lines": (7, 8), "—": (None, None), "end.": (8, 9)},
    }


def test_a_number_said_another_way_still_gets_its_span():
    assert spans("about 1500 ships sank", "about one thousand five hundred ships sank")["1500"] == (1, 5)


def test_unspoken_and_unwritten_words_disturb_no_others():
    found = spans("Chapter heading. The tide rises fast.", "the tide um rises fast")
    assert found["Chapter"] == (None, None)
    assert found["tide"] == (1, 2)
    assert found["rises"] == (3, 4)


def test_breaks_follow_their_words():
    assert carry_breaks(
        [3], ["It", "was", "1687.", "Then", "more."], ["it", "was", "sixteen", "eighty", "seven", "then", "more"]
    ) == (5,)


WORDS = st.lists(st.text(min_size=1, max_size=5) | st.sampled_from(["the", "12", "twelve", "a-b"]), max_size=15)


@given(WORDS, WORDS)
def test_the_text_is_never_changed(texts, heard):
    words = retime(list(map(Word, texts)), [Word(word, second, second + 1) for second, word in enumerate(heard)]).words
    assert [word.text for word in words] == texts
    known = [time for word in words for time in (word.start, word.end) if time is not None]
    assert known == sorted(known)
