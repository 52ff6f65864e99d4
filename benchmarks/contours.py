"""How well the fast contours agree with plain parselmouth's: frames voiced in both, within half a semitone.

    python benchmarks/contours.py DATA

Each voice of DATA/speech is measured as it is, and played 1.7 times as fast, which puts a woman's at a child's pitch.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

RATE = 44100


def against_plain(path: Path, first_ceiling: float = 300) -> tuple[float, float]:
    """The seconds that the first author's two passes and intensity take, and the share of frames that agree."""
    import numpy as np
    import parselmouth

    from speechseg.audio.contours import ANALYSIS_RATE, FRAME_SECONDS, measure_contours
    from speechseg.audio.decoding import open_waveform

    sound = parselmouth.Sound(str(path))
    began = time.monotonic()
    first = sound.to_pitch_ac(FRAME_SECONDS, 70, pitch_ceiling=first_ceiling).selected_array["frequency"]
    low, high = np.quantile(first[first > 0], [0.35, 0.65])
    floor, ceiling = 0.72 * low - 10, 1.9 * high + 10
    pitch = sound.to_pitch_ac(FRAME_SECONDS, floor, octave_jump_cost=2, pitch_ceiling=ceiling)
    sound.to_intensity(floor, FRAME_SECONDS)
    took = time.monotonic() - began

    with open_waveform(path, ANALYSIS_RATE) as waveform:
        ours = measure_contours(waveform).f0_hz
    plain = pitch.selected_array["frequency"]
    # The two sets of frames lie a part of a step apart.
    at_their_times = np.interp(pitch.xs(), np.arange(len(ours)) * FRAME_SECONDS, ours)
    both = (plain > 0) & ~np.isnan(at_their_times)
    return took, float(np.mean(np.abs(12 * np.log2(at_their_times[both] / plain[both])) <= 0.5))


def main() -> None:
    import soundfile
    from common import sources_of

    from speechseg.audio.decoding import open_waveform

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    voices = {source.document.group: source.audio for source in sources_of(parser.parse_args().data / "speech")}
    for voice, audio in voices.items():
        for speed, first_ceiling in ((1, 300), (1.7, 700)):
            with tempfile.TemporaryDirectory() as folder, open_waveform(audio, round(RATE / speed)) as waveform:
                soundfile.write(path := Path(folder, "voice.wav"), waveform.read(0, 120).clip(-1, 1), RATE)
                print(f"{voice}, at {speed} times its pitch: {against_plain(path, first_ceiling)[1]:.2%}", flush=True)


if __name__ == "__main__":
    main()
