import numpy as np
import pytest
import soundfile
from praatio import textgrid

import speechseg
from tests.builders import TALK, TALK_TEXT, load, silence, write

pytest.importorskip("pocketsphinx", reason="the [align] extra is not installed")

PARAGRAPHS = TALK_TEXT.strip().split("\n\n")


def excerpt(folder, paragraphs, text):
    """The sample's first paragraphs as audio, beside any text."""
    reference = load(TALK.with_suffix(".txt"))
    samples, rate = soundfile.read(TALK.with_suffix(".opus"))
    soundfile.write(
        folder / "a.wav", samples[: int(reference.words[reference.breaks[paragraphs - 1]].start * rate) - 1600], rate
    )
    return write(folder / "a.txt", text)


def test_sentences_start_where_the_signal_does_despite_untranscribed_speech(cli, tmp_path):
    text = excerpt(tmp_path, 3, f"{PARAGRAPHS[0]} (Applause) {PARAGRAPHS[2]}")
    assert cli("align", text, "-o", "out").code == 0
    entries = textgrid.openTextgrid(str(tmp_path / "out/a.TextGrid"), False).getTier("words").entries
    assert " ".join(entry.label for entry in entries).split() == text.read_text().split()

    # The sample's pauses are digital silence, which shows each sentence's onset without any aligner.
    samples, rate = soundfile.read(tmp_path / "a.wav")
    loud = np.flatnonzero(np.abs(samples) > 0.02) / rate
    onsets = loud[1:][np.diff(loud) > 0.25]
    starts = {entry.label: entry.start for entry in entries}
    for word in ("You", "By", "So", "Flour", "Water", "After"):
        assert np.abs(onsets - starts[word]).min() < 0.15
    assert starts["So"] - starts["By"] > 20


def test_paragraph_aligns_untimed_text_by_itself(tmp_path):
    transcript = speechseg.paragraph(excerpt(tmp_path, 1, PARAGRAPHS[0].replace("kitchen", "kytchenn")))
    assert transcript.evidence == ("text", "times", "audio")
    assert all(word.start is not None for word in transcript.words)


def test_audio_that_stops_early_is_refused(cli, tmp_path):
    result = cli("paragraph", excerpt(tmp_path, 1, " ".join(PARAGRAPHS[:2])[:600]))
    assert result.code == 1
    assert "shorter than its transcript" in result.err


def test_audio_without_the_text_is_left_aside(cli, tmp_path):
    soundfile.write(tmp_path / "a.wav", silence(5), 16000)
    text = write(tmp_path / "a.txt", "Nobody says these words here.")
    result = cli("paragraph", text)
    assert result.code == 0
    assert "a.wav was not used" in result.err
    assert cli("align", text).code == 1
