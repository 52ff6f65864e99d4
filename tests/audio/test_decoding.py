"""Sound is decoded whole, and on the clock that a player shows."""

import io
import weakref
from fractions import Fraction

import av
import numpy as np
import pytest
import soundfile

from speechseg.audio.load import duration_of, open_waveform, resampled
from speechseg.audio.sources import AudioBytes, audio_source
from tests.builders import voice, write

RATE = 48000


def encoded(container, codec, stretches, layout="mono"):
    """A second of voice from each of the times."""
    with av.open(stream := io.BytesIO(), "w", format=container) as output:
        track = output.add_stream(codec, RATE, layout=layout)
        for start in stretches:
            samples = np.tile(voice(150, 1, RATE).astype(np.float32), (1 + (layout == "stereo"), 1))
            for first in range(0, RATE, 960):
                frame = av.AudioFrame.from_ndarray(samples[:, first : first + 960].copy(), "fltp", layout)
                frame.sample_rate, frame.pts, frame.time_base = RATE, start * RATE + first, Fraction(1, RATE)
                output.mux(track.encode(frame))
        output.mux(track.encode(None))
    return stream.getvalue()


def loud_seconds(audio):
    """Whether there is sound in the middle of each second."""
    samples = np.concatenate(list(resampled(audio, 8000)))
    return [bool(np.std(samples[at : at + 800]) > 0.02) for at in range(4000, len(samples) - 800, 8000)]


@pytest.mark.parametrize(
    ("container", "codec", "stretches", "expected"),
    [
        ("mp4", "aac", [2], [False, False, True]),
        ("webm", "libopus", [0, 3], [True, False, False, True]),
        ("mpegts", "aac", [600], [True]),
    ],
)
def test_timestamps(container, codec, stretches, expected):
    assert loud_seconds(AudioBytes(encoded(container, codec, stretches))) == expected


@pytest.mark.parametrize("layouts", [("mono", "mono"), ("mono", "stereo")])
@pytest.mark.parametrize(("container", "codec"), [("mp3", "mp3"), ("ogg", "libopus"), ("adts", "aac")])
def test_joined_files(container, codec, layouts, tmp_path):
    joined = b"".join(encoded(container, codec, [0], layout) for layout in layouts)
    assert loud_seconds(audio_source(write(tmp_path / "a", joined))) == [True, True]


@pytest.mark.parametrize("source", ["file", "samples"])
@pytest.mark.parametrize(("gain", "level"), [(-1, 1), (1, 1), (0, 0.5)])
def test_channels_do_not_cancel(gain, level, source, tmp_path):
    left = voice(150, 1)
    stereo = np.stack([left, gain * left], axis=1)
    soundfile.write(tmp_path / "a.wav", stereo, 16000)
    [(mono, _)] = audio_source(tmp_path / "a.wav" if source == "file" else (stereo, 16000)).blocks()
    assert mono == pytest.approx(level * left, abs=1e-3)


@pytest.mark.parametrize(
    ("format", "subtype", "channels"),
    [
        ("WAV", "PCM_U8", 1),
        ("WAV", "ULAW", 1),
        ("WAV", "DOUBLE", 3),
        ("WAVEX", "PCM_24", 10),
        ("RF64", "PCM_32", 2),
        ("AIFF", "PCM_16", 2),
        ("CAF", "FLOAT", 1),
        ("W64", "PCM_16", 1),
        ("NIST", "PCM_16", 1),
        ("FLAC", "PCM_24", 8),
    ],
)
def test_samples_are_those_that_libsndfile_reads(format, subtype, channels):
    soundfile.write(stream := io.BytesIO(), np.tile(voice(150, 0.5)[:, None], channels), 16000, subtype, format=format)
    expected = soundfile.read(io.BytesIO(stream.getvalue()), always_2d=True)[0][:, 0]
    np.testing.assert_allclose(
        np.concatenate(list(resampled(AudioBytes(stream.getvalue()), 16000))), expected, atol=1e-5
    )


def test_audio_is_decoded_once_for_every_rate_and_again_when_the_file_is_opened_anew(tmp_path, monkeypatch):
    opened, real_open = [], av.open
    monkeypatch.setattr(av, "open", lambda *given, **named: opened.append(given) or real_open(*given, **named))
    soundfile.write(tmp_path / "a.wav", voice(150, 1), 16000)
    audio = audio_source(tmp_path / "a.wav")
    for rate in (16000, 8000):
        with open_waveform(audio, rate) as waveform:
            assert waveform.length == sum(map(len, resampled(audio, rate))) == rate
    assert (duration_of(audio), len(opened)) == (1, 1)
    soundfile.write(tmp_path / "a.wav", voice(150, 2), 16000)
    assert duration_of(audio_source(tmp_path / "a.wav")) == 2


def test_one_scratch_file_is_kept_and_only_while_its_source_lives():
    sources, waveforms = [audio_source((voice(150, 1), 16000)) for _ in range(2)], []
    for audio in sources:
        with open_waveform(audio, 16000) as waveform:
            waveforms.append(weakref.ref(waveform))
    del waveform, audio
    assert [one() is None for one in waveforms] == [True, False]
    sources.clear()
    assert waveforms[1]() is None
