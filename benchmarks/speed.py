"""Time and memory of whole `speechseg paragraph` jobs, start-up included.

    python benchmarks/speed.py DATA [--hours 1 7]

A TED talk of DATA/ted_aligned/audio is repeated to each length, as 44.1 kHz FLAC with word times.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TALK = "ted_aligned/audio/barry_schwartz_on_the_paradox_of_choice"
RATE = 44100


def write_recording(talk: Path, hours: float, stem: Path) -> None:
    import soundfile

    from speechseg.audio.decoding import open_waveform

    words = [
        word for segment in json.loads(talk.with_suffix(".json").read_bytes())["segments"] for word in segment["words"]
    ]
    timed, total = [], 3600 * hours
    with (
        open_waveform(talk.with_suffix(".mp3"), RATE) as source,
        soundfile.SoundFile(stem.with_suffix(".flac"), "w", RATE, 1) as sound,
    ):
        length = int(source.duration)
        for offset in range(0, int(total), length):
            for second in range(min(length, int(total) - offset)):
                sound.write(source.read(second, second + 1).clip(-1, 1))
            for word in words:
                times = {key: word[key] + offset for key in ("start", "end") if key in word}
                if times.get("end", 0) > total:
                    break
                timed.append({**word, **times})
    stem.with_suffix(".json").write_text(json.dumps({"segments": [{"words": timed}]}))


def run(title: str, seconds: float, *arguments: object) -> None:
    began = time.monotonic()
    command = [sys.executable, "-m", "speechseg", "paragraph", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    took = time.monotonic() - began
    if status:
        sys.exit(f"{title} failed")
    print(f"{title}: {took:.1f} s, {seconds / took:.0f}x real time, peak {usage.ru_maxrss / 1024:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--hours", type=float, nargs="+", default=[1])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        stem = Path(folder, "talk")
        write_recording(arguments.data / TALK, 0.25, stem)
        run("15 minutes, no audio", 900, stem.with_suffix(".json"), "--no-audio")
        for hours in arguments.hours:
            write_recording(arguments.data / TALK, hours, stem)
            run(f"{hours:g} h with audio", 3600 * hours, stem.with_suffix(".json"))


if __name__ == "__main__":
    main()
