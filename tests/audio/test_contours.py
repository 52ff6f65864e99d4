import io
from unittest import mock

import av
import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from speechseg import SpeechsegError
from speechseg.audio.contours import ANALYSIS_RATE, measure_contours
from speechseg.audio.load import Waveform, open_waveform
from speechseg.audio.sources import AudioFile
from tests.builders import silence, voice, write

TRACKERS = ["praat", "fast"]
with_each_tracker = pytest.mark.parametrize("tracker", TRACKERS)


def contours_of(path, samples=None, rate=16000, speech=(), tracker="praat", **format):
    if samples is not None:
        soundfile.write(path, samples, rate, **format)
    with open_waveform(AudioFile(path), ANALYSIS_RATE) as waveform:
        return measure_contours(waveform, speech, tracker)


def semitones_off(measured, true):
    return np.abs(12 * np.log2(measured / true))


@pytest.mark.parametrize("hertz", [80, 100, 130, 180, 240, 310, 360, 400])
@pytest.mark.parametrize("rate", [8000, 44100])
@with_each_tracker
def test_known_pitch(hertz, rate, tracker, tmp_path):
    signal = voice(hertz, 1, rate) + np.random.default_rng(0).normal(0, 0.01, rate)
    assert semitones_off(contours_of(tmp_path / "a.wav", signal, rate, (), tracker).f0_hz[10:90], hertz).max() < 0.1


def test_a_glide_is_followed_across_the_seam_between_chunks(tmp_path):
    contours = contours_of(tmp_path / "a.wav", np.concatenate([silence(59), voice((120, 200), 2), silence(1)]))
    assert semitones_off(contours.f0_hz[5905:6095], np.geomspace(120, 200, 201)[5:195]).max() < 0.05
    assert np.isnan(contours.f0_hz[:5890]).all()


@settings(max_examples=25)
@given(st.floats(75, 550), st.floats(0.002, 1.5), st.sampled_from(TRACKERS))
def test_any_length_and_voice_gets_a_frame_every_ten_milliseconds(hertz, seconds, tracker):
    # Above 550 Hz, the made-up voice's top harmonic would alias at this rate.
    waveform = Waveform(io.BytesIO(), ANALYSIS_RATE)
    waveform.append(voice(hertz, seconds, ANALYSIS_RATE))
    with mock.patch("speechseg.audio.contours._CHUNK_FRAMES", {tracker: 50}):
        contours = measure_contours(waveform, (), tracker)
    assert len(contours.f0_hz) == len(contours.intensity_db) == pytest.approx(100 * seconds + 0.5, abs=0.52)
    assert (semitones_off(contours.f0_hz[8:-8], hertz) < 0.2).all()


@with_each_tracker
def test_a_soft_voice_is_heard_and_the_hum_in_a_pause_is_not(tracker, tmp_path):
    signal = np.concatenate([voice(150, 1, level=0.4), voice(100, 1, level=0.002), voice(170, 1, level=0.02)])
    hertz = contours_of(tmp_path / "a.wav", signal, tracker=tracker).f0_hz
    assert np.isnan(hertz[105:195]).all()
    assert semitones_off(hertz[202:295], 170).max() < 0.1


@with_each_tracker
def test_a_low_and_a_high_speaker_each_get_their_range(tracker, tmp_path):
    signal = np.concatenate([voice(85, 8), silence(1), voice(380, 1)])
    contours = contours_of(tmp_path / "a.wav", signal, speech=[[(0, 8)], [(9, 10)]], tracker=tracker)
    assert contours.f0_hz[[400, 950]] == pytest.approx([85, 380], rel=0.01)


def test_half_the_amplitude_is_six_decibels(tmp_path):
    contours = contours_of(tmp_path / "a.wav", np.concatenate([voice(150, 1, level=0.2), voice(150, 1, level=0.1)]))
    assert contours.intensity_db[50] - contours.intensity_db[150] == pytest.approx(6.02, abs=0.1)


@pytest.mark.parametrize("seconds", [1.0, 1.003, 1.007])
def test_a_fast_glide_is_measured_at_the_frames_own_times(seconds, tmp_path):
    # An octave in 0.3 s: half a frame's delay would be 0.2 semitones.
    signal = np.concatenate([voice(120, 0.4), voice((120, 240), 0.3), voice(240, seconds - 0.7)])
    contours = contours_of(tmp_path / "a.wav", signal)
    assert np.mean(12 * np.log2(contours.f0_hz[45:66] / np.geomspace(120, 240, 31)[5:26])) == pytest.approx(0, abs=0.06)


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.flac", {}), ("a.mp3", {}), ("a.opus", {"format": "OGG", "subtype": "OPUS"}), ("a.sph", {"format": "NIST"})],
)
def test_formats_of_audio(name, format, tmp_path):
    signal = np.concatenate([silence(1), voice(150, 18)])
    contours = contours_of(tmp_path / name, np.column_stack([signal, signal]), **format)
    assert np.flatnonzero(~np.isnan(contours.f0_hz))[0] == pytest.approx(100, abs=3)
    assert semitones_off(contours.f0_hz[110:1890], 150).max() < 0.1


def encoded(path, with_audio=True, with_video=False):
    with av.open(str(path), "w") as container:
        streams = []
        if with_audio:
            frame = av.AudioFrame.from_ndarray(voice(150, 2)[None].astype(np.float32), "fltp", "mono")
            frame.sample_rate, frame.pts = 16000, 0
            streams.append((container.add_stream("aac", 16000, layout="mono"), frame))
        if with_video:
            picture = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
            streams.append((container.add_stream("mpeg4", 1, width=16, height=16), picture))
        for stream, frame in streams:
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


@pytest.mark.parametrize("name", ["a.m4a", "a.mp4", "a.mkv"])
def test_formats_of_video(name, tmp_path):
    contours = contours_of(encoded(tmp_path / name, with_video=name != "a.m4a"))
    assert semitones_off(contours.f0_hz[20:180], 150).max() < 0.1


def test_unusable_audio_is_named(tmp_path):
    faults = {
        write(tmp_path / "empty.wav", b""): "empty",
        write(tmp_path / "text.mp3", "not audio at all"): "not audio",
        encoded(tmp_path / "mute.mp4", with_audio=False, with_video=True): "no audio track",
        tmp_path / "missing.wav": "could not be read",
    }
    for path, cause in faults.items():
        with pytest.raises(SpeechsegError, match=f"{path.name}: .*{cause}"):
            contours_of(path)


@pytest.mark.parametrize(
    "samples", [np.zeros(16000), np.full(30, 0.1), np.full(16000, np.nan)], ids=["silent", "tiny", "nan"]
)
@with_each_tracker
def test_no_voice_gives_no_pitch(samples, tracker, tmp_path):
    assert np.isnan(contours_of(tmp_path / "a.wav", samples, tracker=tracker, subtype="FLOAT").f0_hz).all()


@with_each_tracker
def test_noise_has_no_pitch(tracker, tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 16000 * 5)
    assert np.isnan(contours_of(tmp_path / "a.wav", noise, tracker=tracker).f0_hz).mean() > 0.99


def test_the_fast_tracker_follows_a_glide_without_delay_across_a_seam(tmp_path):
    # An octave in 0.6 s: a frame's delay would be 0.2 semitones.
    signal = np.concatenate([voice(120, 14.7), voice((120, 240), 0.6), voice(240, 14.7)])
    hertz = contours_of(tmp_path / "a.wav", signal, tracker="fast").f0_hz
    errors = 12 * np.log2(hertz[1475:1526] / np.geomspace(120, 240, 61)[5:56])
    assert errors.mean() == pytest.approx(0, abs=0.06)
    assert np.abs(errors).max() < 0.3
