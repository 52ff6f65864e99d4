"""Time and memory of whole `speechseg paragraph` jobs, start-up included, beside plain parselmouth.

    python benchmarks/speed.py DATA [--rounds 5] [--hours 0.7 7]

A TED talk of DATA is repeated to each length, as 44.1 kHz FLAC (the hour also as WAV) with word times.
Plain parselmouth measures an hour's contours: the whole file, at its own rate, reading not counted.
The jobs of `--hours` also match a text to its alignment.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

from contours import against_plain

TALK = "ted_aligned/audio/barry_schwartz_on_the_paradox_of_choice"
RATE = 44100


def write_recording(talk: Path, hours: float, stem: Path, suffix: str = ".flac") -> None:
    import soundfile

    from speechseg.audio.load import open_waveform
    from speechseg.audio.sources import AudioFile

    words = [
        word for segment in json.loads(talk.with_suffix(".json").read_bytes())["segments"] for word in segment["words"]
    ]
    timed, total = [], 3600 * hours
    with (
        open_waveform(AudioFile(talk.with_suffix(".mp3")), RATE) as source,
        soundfile.SoundFile(stem.with_suffix(suffix), "w", RATE, 1) as sound,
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


def beside_plain(flac: Path, wav: Path, rounds: int) -> None:
    """The two sides take turns, so that a slow spell of the machine falls on both."""
    ratios: dict[Path, list[float]] = {flac: [], wav: []}
    for _ in range(rounds):
        times = {audio: run(f"1 h of {audio.suffix}", 3600, audio) for audio in ratios}
        plain, agrees = apart(against_plain, wav)
        print(f"plain parselmouth: {plain:.1f} s; {agrees.mean():.2%} of F0 agrees")
        for audio, took in times.items():
            ratios[audio].append(round(plain / took, 2))
    for audio, own in ratios.items():
        print(f"{audio.suffix}: {statistics.median(own)} times as fast as plain, the median of {own}")


def write_alignment(stem: Path) -> int:
    """Turn the JSON into a text and an aligner's CTM of bare words, which lacks one in fifty. Give the word count."""
    words = json.loads(stem.with_suffix(".json").read_bytes())["segments"][0]["words"]
    stem.with_suffix(".json").unlink()
    stem.with_suffix(".txt").write_text(" ".join(word["word"].strip() for word in words))
    with stem.with_suffix(".ctm").open("w") as ctm:
        for number, word in enumerate(words):
            if "start" in word and "end" in word:
                said = number % 50 and re.sub(r"[^\w']", "", word["word"].lower())
                print("talk", 1, f"{word['start']:.2f} {word['end'] - word['start']:.2f}", said or "<unk>", file=ctm)
    return len(words)


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """In a process of its own, since a child's peak memory counts its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--hours", type=float, nargs="*", default=[0.7, 7])
    arguments = parser.parse_args()
    talk = arguments.data / TALK
    with tempfile.TemporaryDirectory() as folder:
        stem = Path(folder, "talk")
        if arguments.rounds:
            apart(write_recording, talk, 0.25, stem)
            for _ in range(arguments.rounds):
                run("15 minutes, no audio", 900, stem.with_suffix(".json"), "--no-audio")
            apart(write_recording, talk, 1, stem)
            apart(write_recording, talk, 1, Path(folder, "unpacked"), ".wav")
            beside_plain(stem.with_suffix(".flac"), Path(folder, "unpacked.wav"), arguments.rounds)
            (archive := Path(folder, "archive")).mkdir()
            for number, suffix in product(range(8), (".json", ".flac")):
                os.link(stem.with_suffix(suffix), archive / f"{number}{suffix}")
            run("a folder of 8 such hours", 8 * 3600, archive, "-o", Path(folder, "out"))
        for hours in arguments.hours:
            apart(write_recording, talk, hours, stem)
            run(f"{hours:g} h, {apart(write_alignment, stem):,} words to match", 3600 * hours, stem.with_suffix(".ctm"))


if __name__ == "__main__":
    main()
