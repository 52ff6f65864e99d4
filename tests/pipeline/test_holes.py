import pytest
import soundfile

import speechseg


def test_a_hole_in_the_audio_is_named_and_left_unmeasured(talk):
    samples, rate = soundfile.read(talk.with_suffix(".opus"))
    samples[20 * rate : 35 * rate] = 0
    talk.with_suffix(".opus").unlink()
    soundfile.write(talk.with_suffix(".wav"), samples, rate)
    with pytest.warns(speechseg.SpeechsegWarning, match="no sound where the transcript has words"):
        table = speechseg.features(talk)
    inside = table[(table["start"] > 20) & (table["end"] < 35)]
    assert len(inside) > 0
    assert inside["intensity_mean"].isna().all()
    assert table["pause_after"].max() < 5
