"""Voice the sample talk with Piper's LJ Speech voice (public domain), and align it.

pip install ".[align]" piper-tts huggingface-hub
python tools/make_sample.py
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice

STEM = Path(__file__).parent.parent / "speechseg" / "sample" / "synthetic_talk"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
RATE = 16000
# The ranges overlap, as a speaker's do.
SENTENCE_PAUSE, PARAGRAPH_PAUSE = (0.25, 0.8), (0.6, 1.3)


def main() -> None:
    voice = PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", name) for name in (VOICE, f"{VOICE}.json")))
    draw = np.random.default_rng(0)
    parts = [np.zeros(RATE // 2, np.float32)]
    for paragraph in STEM.with_suffix(".txt").read_text().strip().split("\n\n"):
        sentences = re.split(r"(?<=[.?]) ", paragraph)
        for sentence in sentences:
            parts += [
                soxr.resample(chunk.audio_float_array, chunk.sample_rate, RATE) for chunk in voice.synthesize(sentence)
            ]
            pause = draw.uniform(*(PARAGRAPH_PAUSE if sentence is sentences[-1] else SENTENCE_PAUSE))
            parts.append(np.zeros(round(pause * RATE), np.float32))
    with soundfile.SoundFile(STEM.with_suffix(".opus"), "w", RATE, 1, format="OGG", subtype="OPUS") as sound:
        sound.comment = "Synthetic speech: Piper, en_US-ljspeech-medium"
        for part in parts:
            sound.write(0.8 * part)
    STEM.with_suffix(".TextGrid").unlink(missing_ok=True)
    subprocess.run([sys.executable, "-m", "speechseg", "align", f"{STEM}.txt", "-o", f"{STEM}.TextGrid"], check=True)


if __name__ == "__main__":
    main()
