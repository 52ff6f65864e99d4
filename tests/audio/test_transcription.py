import pytest
import soundfile

import speechseg
from speechseg.text.matching import retime
from tests.builders import TALK, load

pytest.importorskip("transformers", reason="the [asr] extra is not installed")
pytestmark = [pytest.mark.downloads, pytest.mark.filterwarnings("ignore::speechseg.SpeechsegWarning")]


def check_transcription(recording, seconds, folder):
    samples, rate = soundfile.read(recording)
    soundfile.write(folder / "alone.wav", samples[: seconds * rate], rate)
    transcript = speechseg.paragraph(folder / "alone.wav", asr_model="openai/whisper-tiny")
    expected = [word for word in load(recording).words if word.end and word.end < seconds]
    match = retime([word.text for word in expected], transcript.words)
    errors = sorted(abs(heard.end - word.end) for heard, word in zip(match.words, expected, strict=True) if heard.end)
    assert match.share > 0.85
    assert errors[len(errors) * 3 // 4] < 0.4
    assert transcript.evidence == ("text", "times", "audio")


def test_the_synthetic_sample(tmp_path):
    check_transcription(TALK.with_suffix(".opus"), 15, tmp_path)


def test_a_real_recording_longer_than_whispers_window(data, tmp_path):
    check_transcription(data / "speech/recordings/voa_7980858.opus", 45, tmp_path)
