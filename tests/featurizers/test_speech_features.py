import numpy as np
import pytest
import soundfile

from speechseg.audio.extraction import contours_from_words, extract_contours
from speechseg.audio.sources import AudioFile
from speechseg.core.document import Document, WordProsody
from speechseg.featurizers.prosody import without_octave_jumps
from tests.builders import silence, table_of, timed, untimed, voice


def heard(document, parts, tmp_path):
    soundfile.write(tmp_path / "a.wav", np.concatenate(parts), 16000)
    return table_of(document, extract_contours(document, AudioFile(tmp_path / "a.wav"), ["praat"])[0])


def test_timing_by_hand():
    table = table_of(timed(("One", 1, 1.3), ("two.", 1.3, 1.5), ("Three.", 2.25, 2.5), ("Four.", 2.5, 2.9)))
    np.testing.assert_allclose(table["pause_after"], [0.75, 0, np.nan])
    np.testing.assert_allclose(table["pause_before"], [np.nan, 0.75, 0])
    assert table["duration"].tolist() == [0.5, 0.25, 0.4]
    assert table["speaking_rate"].tolist() == [4, 4, 2.5]


def test_without_ends_a_pause_is_the_interval_less_the_words_length():
    starts = [0, 0.3, 0.6, 1.9, 2.2, 2.5]
    table = table_of(timed(*zip(["Aaa", "bbb", "ccc.", "Ddd", "eee", "fff."], starts, strict=True)))
    assert table["pause_after"][0] == pytest.approx(1.0)
    assert table["pause_source"][0] == "estimate"


def test_a_gap_inside_a_caption_has_no_pause():
    table = table_of(timed(("One.", 0), ("Two",), ("more.", None, 1), ("Three", 3), ("at",), ("last.", None, 4)))
    np.testing.assert_allclose(table["pause_after"], [np.nan, 2, np.nan])
    assert 0 < table["start"][1] < 1


def test_missing_evidence_is_nan_with_the_same_types():
    table = table_of(untimed("One. Two."))
    assert table[["start", "pause_after", "duration", "f0_mean", "intensity_reset"]].isna().all(axis=None)
    assert table.dtypes.equals(table_of(timed(("One.", 0, 1))).dtypes)


def test_prosody_of_known_signals(tmp_path):
    document = timed(("Low", 0.5, 1), ("one.", 1, 1.5), ("Falling", 2.5, 3), ("one.", 3, 3.5))
    parts = [silence(0.5), voice(120, 1, level=0.1), silence(1), voice((240, 170), 1, level=0.2), silence(0.5)]
    table = heard(document, parts, tmp_path)
    mean_hz = (120 + 70 / np.log(240 / 170)) / 2
    assert table["f0_mean"].tolist() == pytest.approx(12 * np.log2([120 / mean_hz, 202 / mean_hz]), abs=0.2)
    assert table["f0_slope"].tolist() == pytest.approx([0, -6], abs=0.2)
    assert table["f0_word_diff"][1] == pytest.approx(3, abs=0.2)
    assert table["f0_reset"][0] == pytest.approx(10.5, abs=0.2)
    assert table["f0_range"][1] == pytest.approx(5.8, abs=0.3)
    assert table["f0_mean_next_diff"][0] == table["f0_mean_prev_diff"][1] == pytest.approx(9, abs=0.2)
    assert table["intensity_median_next_diff"][0] == pytest.approx(6, abs=0.2)
    assert table["intensity_mean"].sum() == pytest.approx(0, abs=0.2)


def test_each_speaker_is_normalised_apart(tmp_path):
    document = timed(("Low.", 0, 1, "A"), ("High.", 2, 3, "B"))
    table = heard(document, [voice(100, 1), silence(1), voice(260, 1, level=0.05)], tmp_path)
    assert table[["f0_mean", "intensity_mean"]].abs().max(axis=None) < 0.1
    assert table["f0_mean_hz"].tolist() == pytest.approx([100, 260], rel=0.01)


@pytest.mark.parametrize(
    "rows",
    [
        [("One", 0, 0.5), ("two.", 0.5, 1), ("Three", 1, 2.3), ("four.", 2.3, 2.8)],
        [("One", 0), ("two.", None, 1.8), ("Three", 1.8), ("four.", None, 2.8)],
    ],
    ids=["hidden in a word", "hidden in a caption"],
)
def test_hidden_silence_is_heard(rows, tmp_path):
    table = heard(timed(*rows), [voice(150, 1), silence(0.8), voice(150, 1)], tmp_path)
    assert table["pause_after"][0] == pytest.approx(0.8, abs=0.08)
    assert table["pause_source"][0] == "audio"


def test_a_pause_filled_with_applause_keeps_its_length(tmp_path):
    applause = np.random.default_rng(0).normal(0, 0.2, 48000)
    table = heard(timed(("One.", 1, 2), ("Two.", 5, 6)), [silence(1), voice(150, 1), applause, voice(150, 1)], tmp_path)
    assert table["pause_after"][0] == 3


def test_word_statistics_stand_in_for_audio():
    words = timed(("One.", 0, 1), ("Two.", 2, 3)).words
    document = Document("a", words, word_prosody=(WordProsody(0, 1, -2, 0, -3, 0), WordProsody(2, 3, 2, 0, 3, 0)))
    table = table_of(document, contours_from_words(document.word_prosody))
    assert table.loc[0, ["f0_reset", "intensity_reset"]].tolist() == pytest.approx([4, 6], abs=0.01)


def test_an_octave_jump_is_undone():
    hertz = np.array([100.0] * 30 + [np.nan] + [200] * 4 + [100] * 30 + [51] * 5)
    np.testing.assert_allclose(without_octave_jumps(hertz), [100] * 30 + [np.nan] + [100] * 34 + [102] * 5)


@pytest.mark.parametrize(
    "hertz",
    [
        [100.0] * 30 + [np.nan] * 10 + [200] * 10,
        [100.0] * 30 + [120, 145, 175, 200, 210, 200, 175, 145, 120] + [100] * 30,
        [np.nan] * 3,
    ],
    ids=["reset after a pause", "accent", "no voice"],
)
def test_a_real_rise_is_no_octave_jump(hertz):
    np.testing.assert_array_equal(without_octave_jumps(np.array(hertz)), hertz)
