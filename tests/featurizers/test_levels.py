import numpy as np
import pandas as pd
import pytest
import soundfile

import speechseg
from tests.builders import silence, voice, write


@pytest.fixture
def recording(tmp_path):
    """A word of 100 Hz, and after half a second's pause one of 200 Hz, which opens a paragraph."""
    soundfile.write(
        tmp_path / "a.wav", np.concatenate([voice(100, 1), silence(0.5), voice(200, 1), silence(0.5)]), 16000
    )
    paragraphs = [
        [{"text": "=Low.", "start": 0, "end": 1}],
        [{"text": "High.", "start": 1.5, "end": 2.5}, {"text": "—"}],
    ]
    return write(tmp_path / "a.json", {"paragraphs": paragraphs})


def test_words(recording):
    words = speechseg.features(recording, level="word")
    assert words[["text", "sentence", "is_spoken", "ends_sentence", "reference_break"]].to_numpy().tolist() == [
        ["=Low.", 0, True, True, True],
        ["High.", 1, True, False, False],
        ["—", 1, False, True, pd.NA],
    ]
    assert words["f0_median"][1] - words["f0_median"][0] == pytest.approx(12, abs=0.1)
    assert words["pause_after"][0] == 0.5
    assert words.attrs["units"]["f0_slope"] == "semitones/s"
    assert words.loc[2, ["start", "f0_mean"]].isna().all()


def test_frames(recording):
    frames = speechseg.features(recording, level="frame").set_index("time")
    assert len(frames) == 301
    assert frames.loc[[0.5, 2.0], "f0_hz"].tolist() == pytest.approx([100, 200], rel=0.005)
    assert frames.loc[[0.5, 1.25, 2.0], "word"].tolist() == [0, pd.NA, 1]
    assert frames.loc[[0.5, 1.25, 2.0], "reference_break"].tolist() == [True, pd.NA, pd.NA]


@pytest.mark.parametrize("level", ["word", "sentence", "frame"])
def test_files_have_one_schema_whatever_the_input(level, cli, recording, tmp_path):
    write(tmp_path / "plain.txt", "-Only text. No more.")
    for source, name in ((recording, "a.parquet"), (recording, "a.csv"), ("plain.txt", "plain.parquet")):
        assert cli("features", source, "-o", name, "--level", level).code == 0
    heard, plain = (pd.read_parquet(tmp_path / name) for name in ("a.parquet", "plain.parquet"))
    pd.testing.assert_frame_equal(heard, speechseg.features(recording, level=level))
    assert heard.dtypes.to_dict() == plain.dtypes.to_dict()
    assert heard.attrs == plain.attrs
    assert list(pd.read_csv(tmp_path / "a.csv")) == [*heard, "format_version"]
    assert ",=" not in (tmp_path / "a.csv").read_text()


def test_a_pause_is_found_before_a_word_that_lacks_a_time(tmp_path):
    starts = {"One": 0, "two": 0.3, "six.": 0.6, "Ten": None, "men": 4.2, "ran": 4.5, "off.": 4.8}
    cues = [{"text": text, "start": start} for text, start in starts.items()]
    table = speechseg.features(write(tmp_path / "a.json", {"paragraphs": [cues]}))
    assert (table["pause_after"][0], table["onset_interval"][0]) == pytest.approx((3, 3.3), abs=0.1)
