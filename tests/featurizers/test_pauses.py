"""A silence belongs to one gap, and a hole in the audio is no silence."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from speechseg.audio.holes import hole_warnings
from speechseg.core.layers import Contours
from tests.builders import table_of, timed, with_sentences


def speech(seconds, *silences, level=0):
    hertz, decibels = np.full(round(seconds * 100), 150.0), np.full(round(seconds * 100), 65.0)
    for start, end in silences:
        frames = slice(round(start * 100), round(end * 100))
        hertz[frames], decibels[frames] = np.nan, level
    return Contours(hertz, decibels)


def talk(count=10, is_timed=lambda sentence, word: True):
    """A sentence of five words every two seconds, the last half second of which is a pause."""
    return timed(
        *(
            (text, *((2 * at + 0.3 * word, 2 * at + 0.3 * word + 0.3) if is_timed(at, word) else ()))
            for at in range(count)
            for word, text in enumerate(["We", "all", "went", "home", "then."])
        )
    )


def warnings_of(document, contours):
    return hole_warnings(with_sentences(document).sentences, contours)


def test_in_a_hole_the_times_give_the_pauses_and_the_voice_is_missing():
    contours = speech(20, (5.8, 11.8))
    table = table_of(talk(), contours)
    assert table["pause_after"][:-1].tolist() == [0.5] * 9
    assert np.flatnonzero(table["intensity_mean"].isna()).tolist() == [3, 4, 5]
    assert table["intensity_mean"].abs().max() == 0
    [warning] = warnings_of(talk(), contours)
    assert "0:00:06 to 0:00:12" in warning


def test_words_without_times_in_a_hole_have_no_pauses():
    document, contours = talk(is_timed=lambda at, _: at not in (3, 4, 5)), speech(20, (5.6, 11.9))
    assert table_of(document, contours)["pause_after"][2:6].isna().all()
    assert warnings_of(document, contours)


def test_captions_in_a_hole_get_no_pause_from_it():
    document, contours = talk(is_timed=lambda _, word: word == 0), speech(20, (5.5, 11.8))
    document = replace(document, words=tuple(replace(word, end=None) for word in document.words))
    assert table_of(document, contours)["pause_after"].max() < 1
    assert warnings_of(document, contours)


def test_audio_that_stops_early_has_a_hole_at_its_end():
    assert "0:00:16 to 0:00:20" in warnings_of(talk(), speech(16))[0]


def test_a_distant_voice_is_no_pause_and_no_hole():
    contours = speech(20, (5.8, 11.8), (15.5, 16), level=40)
    assert table_of(talk(), contours)["pause_after"].max() == 0.5
    assert not warnings_of(talk(), contours)


def test_a_long_pause_of_digital_silence_inside_a_caption_is_a_pause():
    rows = [("We", 0), ("all",), ("went",), ("home",), ("then.",), ("So", 9), ("it",), ("ends.", None, 10)]
    assert table_of(timed(*rows), speech(10, (1.5, 9)))["pause_after"][0] == 7.5
    assert not warnings_of(timed(*rows), speech(10, (1.5, 9)))


@given(st.floats(2.0, 4.5), st.booleans(), st.booleans())
def test_a_silence_is_counted_once_wherever_a_short_sentence_is_put_in_it(place, touches_before, touches_after):
    rows = [
        ("One", 0, 1),
        ("two.", 1, place if touches_before else 2),
        ("Yes.", place, place + 0.2),
        ("Three", place + 0.2 if touches_after else 5, 6),
        ("four.", 6, 7),
    ]
    assert table_of(timed(*rows), speech(7, (2, 5)))["pause_after"].sum() == pytest.approx(3, abs=0.26)
