"""How well the contours agree with plain parselmouth's: frames voiced in both, within half a semitone.

    python benchmarks/contours.py DATA [--tracker praat|fast]

A recording of each voice in DATA is measured as it is, and played 1.7 times as fast, for a high voice.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path
from typing import Literal

import numpy as np

RATE = 44100


def against_plain(
    path: Path, first_ceiling: float = 300, tracker: Literal["praat", "fast"] = "praat"
) -> tuple[float, np.ndarray]:
    """The seconds that the first author's two passes and intensity take, and whether each frame agrees."""
    import parselmouth
    import soundfile

    from speechseg.audio.contours import ANALYSIS_RATE, measure_contours
    from speechseg.audio.load import open_waveform
    from speechseg.audio.sources import AudioFile
    from speechseg.core.layers import FRAME_SECONDS

    sound = parselmouth.Sound(str(path))
    began = time.monotonic()
    first = sound.to_pitch_ac(FRAME_SECONDS, 70, pitch_ceiling=first_ceiling).selected_array["frequency"]
    low, high = np.quantile(first[first > 0], [0.35, 0.65])
    floor, ceiling = 0.72 * low - 10, 1.9 * high + 10
    pitch = sound.to_pitch_ac(FRAME_SECONDS, floor, octave_jump_cost=2, pitch_ceiling=ceiling)
    sound.to_intensity(floor, FRAME_SECONDS)
    took = time.monotonic() - began

    # Praat's frames may start anywhere. Ours are put on the same instants by cutting that much from the start.
    skipped, lead = divmod(pitch.t1, FRAME_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(cut := Path(folder, "cut.wav"), sound.values[0, round(lead * RATE) :], RATE)
        with open_waveform(AudioFile(cut), ANALYSIS_RATE) as waveform:
            ours = measure_contours(waveform, tracker=tracker).f0_hz[int(skipped) :][: pitch.nx]
    plain = pitch.selected_array["frequency"]
    both = (plain > 0) & ~np.isnan(ours)
    return took, np.abs(12 * np.log2(ours[both] / plain[both])) <= 0.5


def main() -> None:
    import soundfile
    from common import jobs_of

    from speechseg.audio.load import open_waveform
    from speechseg.audio.sources import AudioFile

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tracker", choices=["praat", "fast"], default="praat")
    arguments = parser.parse_args()
    data = arguments.data
    voices = {job.document.group: job.recording.audio[0] for job in jobs_of(data / "speech")}
    voices |= {path.stem: path for path in sorted(data.glob("ted_aligned/audio/*.mp3"))}
    for speed, first_ceiling in ((1, 300), (1.7, 700)):
        agreements = []
        for voice, audio in voices.items():
            with (
                tempfile.TemporaryDirectory() as folder,
                open_waveform(AudioFile(audio), round(RATE / speed)) as waveform,
            ):
                soundfile.write(path := Path(folder, "voice.wav"), waveform.read(0, 900).clip(-1, 1), RATE)
                agreements.append(against_plain(path, first_ceiling, arguments.tracker)[1])
            print(f"{voice}, at {speed} times its pitch: {agreements[-1].mean():.2%}", flush=True)
        print(f"all frames at {speed} times their pitch: {np.concatenate(agreements).mean():.2%}")


if __name__ == "__main__":
    main()
