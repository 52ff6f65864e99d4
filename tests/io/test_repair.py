from itertools import pairwise

from hypothesis import example, given
from hypothesis import strategies as st

from speechseg.io.raw import RawTranscript, Segment
from speechseg.io.repair import repair


def mended(*spans, text="word", **kind):
    document = repair(RawTranscript([Segment(text, *span) for span in spans], **kind))
    words, notes = document.words, list(document.warnings)
    size = len(text.split())
    return [(first.start, last.end) for first, last in zip(words[::size], words[size - 1 :: size], strict=True)], notes


def test_sound_times_are_left_alone():
    assert mended((0, 1), (1, 2), (5, 6)) == ([(0, 1), (1, 2), (5, 6)], [])


def test_all_faults_share_one_note():
    spans, notes = mended((0, 2), (1, 3), (4, 4), (None, None), (6, 7))
    assert spans == [(0, 1), (1, 3), (4, None), (None, None), (6, 7)]
    assert notes == ["repaired times (1 zero-length, 1 missing, 1 overlapping)"]


def test_a_clock_that_restarts_twice():
    spans, _ = mended((0, 10), (10, 28), (0, 12), (12, 29), (1, 5), text="a few words")
    assert spans == [(0, 10), (10, 28), (28, 40), (40, 57), (58, 62)]


def test_one_long_chunk_for_each_clock():
    assert mended((0, 29), (0, 28), (0, 30), text="a few words")[0] == [(0, 29), (29, 57), (57, 87)]


def test_joined_caption_files_are_not_shuffled_together():
    spans, _ = mended((0, 4), (4, 8), (8, 12), (1, 5), (5, 9), text="a b", shown_by_time=True)
    assert spans == [(0, 4), (4, 8), (8, 12), (13, 17), (17, 21)]


def test_a_lone_leap_costs_one_word_its_times():
    assert mended((10, 11), (500, 501), (12, 13), (13, 14))[0] == [(10, 11), (None, None), (12, 13), (13, 14)]
    assert mended((100, 101), (101, 102), (0, 0), (103, 104))[0] == [(100, 101), (101, 102), (None, None), (103, 104)]


TIME = st.none() | st.floats(-5, 100).map(lambda time: round(time, 2))


@given(st.lists(st.tuples(TIME, TIME, st.integers(1, 3)), max_size=12))
@example([(None, 1.0, 1), (None, 0.0, 1)])
def test_times_run_forward_and_words_stay_in_order(rows):
    segments = [Segment(" ".join([f"w{number}"] * size), start, end) for number, (start, end, size) in enumerate(rows)]
    words = repair(RawTranscript(segments)).words
    assert [word.text for word in words] == [text for segment in segments for text in segment.text.split()]
    known = [time for word in words for time in (word.start, word.end) if time is not None]
    assert all(0 <= earlier <= later for earlier, later in pairwise(known))
