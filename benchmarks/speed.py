"""Time and memory of whole `speechseg paragraph` jobs, start-up included, beside plain parselmouth.

    python benchmarks/speed.py DATA [--hours 1 7]

A TED talk of DATA/ted_aligned/audio is repeated to each length, as 44.1 kHz FLAC with word times.
Plain parselmouth measures the first length's contours: the whole file, at its own rate, reading not counted.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from contours import against_plain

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


def run(title: str, seconds: float, *arguments: object) -> float:
    began = time.monotonic()
    command = [sys.executable, "-m", "speechseg", "paragraph", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    took = time.monotonic() - began
    if status:
        sys.exit(f"{title} failed")
    print(f"{title}: {took:.1f} s, {seconds / took:.0f}x real time, peak {usage.ru_maxrss / 1024:.0f} MB", flush=True)
    return took


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--hours", type=float, nargs="+", default=[1])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        stem = Path(folder, "talk")
        write_recording(arguments.data / TALK, 0.25, stem)
        for _ in range(3):
            run("15 minutes, no audio", 900, stem.with_suffix(".json"), "--no-audio")
        for hours in arguments.hours:
            write_recording(arguments.data / TALK, hours, stem)
            took = run(f"{hours:g} h with audio", 3600 * hours, stem.with_suffix(".json"))
            if hours == arguments.hours[0]:
                # In a process of its own, since a child's peak memory counts its parent's.
                with ProcessPoolExecutor(1) as apart:
                    plain, agrees = apart.submit(against_plain, stem.with_suffix(".flac")).result()
                print(f"plain parselmouth: {plain:.1f} s, {plain / took:.2f} times ours; {agrees.mean():.2%} agrees")


if __name__ == "__main__":
    main()
