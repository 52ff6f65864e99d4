"""Audio that is not that of the times is left out, and so are times that hold no pauses."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
import soundfile

import speechseg
from tests.builders import TALK, TALK_TEXT, load, table_of, timed

WORDS = load(TALK.with_suffix(".TextGrid")).words
SAMPLES, RATE = soundfile.read(TALK.with_suffix(".opus"), dtype="float32")
MISMATCH = "the audio does not match the transcript"


def later(seconds):
    return [replace(word, start=word.start + seconds, end=word.end + seconds) for word in WORDS]


def test_audio_that_is_half_a_second_out_is_used():
    with warnings.catch_warnings(action="error"):
        assert "audio" in speechseg.paragraph(later(0.5), audio=(SAMPLES, RATE)).evidence


@pytest.mark.parametrize(
    ("samples", "sign"),
    [(np.append(SAMPLES[::-1][: 30 * RATE], SAMPLES), "about 30 s after"), (SAMPLES[::-1], "its pauses are not where")],
    ids=["late", "other"],
)
def test_audio_that_does_not_match_is_left_out(samples, sign):
    with pytest.warns(speechseg.SpeechsegWarning, match=f"{MISMATCH}.*{sign}"):
        transcript = speechseg.paragraph(WORDS, audio=(samples, RATE))
    assert replace(transcript, warnings=()) == speechseg.paragraph(WORDS)


def test_a_short_clip_after_a_long_silence():
    samples = np.append(np.zeros(30 * RATE, np.float32), SAMPLES[: 8 * RATE])
    with pytest.warns(speechseg.SpeechsegWarning, match=MISMATCH):
        speechseg.paragraph([word for word in WORDS if word.end < 8], audio=(samples, RATE))


@pytest.mark.parametrize("hours", [1, 10])
def test_a_broadcasters_hours_are_taken_off(hours):
    with pytest.warns(speechseg.SpeechsegWarning, match=f"start at {hours:02}:00:00.*taken off"):
        transcript = speechseg.paragraph(later(3600 * hours), audio=(SAMPLES, RATE))
    assert [word.start for word in transcript.words] == pytest.approx([word.start for word in WORDS])
    assert "audio" in transcript.evidence


def test_times_of_day_leave_the_audio_out():
    with pytest.warns(speechseg.SpeechsegWarning, match=MISMATCH):
        assert "audio" not in speechseg.paragraph(later(37_234), audio=(SAMPLES, RATE)).evidence


@pytest.mark.parametrize("gap", [0, 0.05])
@pytest.mark.parametrize("duration", [lambda word: 0.4, lambda word: 0.06 * len(word)], ids=["even", "by letters"])
def test_interpolated_times_count_for_nothing(duration, gap):
    texts = TALK_TEXT.replace(", ", " -- ").split()
    ends = np.cumsum([duration(text) + gap for text in texts])
    words = timed(*((text, end - duration(text), end) for text, end in zip(texts, ends, strict=True))).words
    transcript, alone = speechseg.paragraph(words), speechseg.paragraph(text=" ".join(texts))
    assert transcript.evidence == ("text",)
    assert [one.break_probability for one in transcript.sentences] == [one.break_probability for one in alone.sentences]


def test_pauses_hidden_in_touching_words_still_count():
    ends = [word.start for word in WORDS[1:]] + [WORDS[-1].end]
    table = table_of(timed(*((word.text, word.start, end) for word, end in zip(WORDS, ends, strict=True))))
    assert table["pause_after"][:-1].notna().all()
