"""Time and memory of whole `speechseg paragraph` jobs from a cold start, in turns with another version's.

    python benchmarks/speed.py DATA [--baseline PYTHON] [--rounds 3] [--jobs audio hour text call plain scale]

PYTHON is the interpreter of an environment that holds the other version. The two take turns, so that a slow spell of
the machine falls on both. A ratio is the median over the rounds.
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein
from recordings import TALK, write_alignment, write_recording

LECTURES = 20
SECOND_CALL = """
import statistics, sys, time, speechseg
segmenter, words, times = speechseg.load(), sys.stdin.read().split(), []
for first in range(0, 3000, 500):
    began = time.perf_counter()
    segmenter(text=" ".join(words[first : first + 500]))
    times.append(time.perf_counter() - began)
print(f"a later call on 500 words: {1000 * statistics.median(times[1:]):.0f} ms")
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return "{:.1f} s, {:.1f} processor seconds, {:.0f} MB".format(*self)


@dataclass(frozen=True)
class Benchmark:
    """A public method a job."""

    data: Path
    folder: Path
    pythons: dict[str, str]
    rounds: int

    def audio(self) -> None:
        """Four minutes of audio alone, with the model already on disk."""
        stem = self._recording(4 / 60)
        said = [word["word"] for word in json.loads(stem.with_suffix(".json").read_bytes())["segments"][0]["words"]]
        stem.with_suffix(".json").unlink()
        model = ("--asr-model", "openai/whisper-tiny")
        # This fetches and converts the model.
        self._run("this", self._recording(0.006).with_suffix(".flac").rename(self.folder / "short.flac"), *model)
        self._in_turns("audio alone", stem.with_suffix(".flac"), *model)
        for version in self.pythons:
            reference, found = bare(" ".join(said)), bare(next((self.folder / version).glob("*.txt")).read_text())
            print(f"  {version}: {Levenshtein.distance(reference, found) / len(reference):.1%} word errors")

    def hour(self) -> None:
        self._in_turns("an hour with word times", self._recording(1).with_suffix(".flac"))

    def text(self) -> None:
        (folder := self.folder / "lectures").mkdir()
        texts = self._lectures(LECTURES)
        for number, text in enumerate(texts):
            (folder / f"{number}.txt").write_text(text, encoding="utf-8")
        self._in_turns(f"{LECTURES} lectures of {len(' '.join(texts).split()):,} words in all", folder)

    def call(self) -> None:
        text = " ".join(self._lectures(5))
        subprocess.run([sys.executable, "-c", SECOND_CALL], input=text, encoding="utf-8", check=True)

    def plain(self) -> None:
        """Plain parselmouth measures the hour's contours: the whole file, at its own rate, reading not counted."""
        from contours import against_plain

        audio, ratios = self._recording(1).with_suffix(".flac"), []
        for _ in range(self.rounds):
            cost, (seconds, agrees) = self._run("this", audio), apart(against_plain, audio)
            ratios.append(seconds / cost.seconds)
        print(f"{median(ratios):.1f} times as fast as plain parselmouth; {agrees.mean():.2%} of F0 agrees")

    def scale(self) -> None:
        """With a text to match to its alignment."""
        for hours in (1, 10):
            stem = self._recording(hours)
            print(f"{hours} h, {apart(write_alignment, stem):,} words: {self._run('this', stem.with_suffix('.ctm'))}")

    def _recording(self, hours: float) -> Path:
        stem = Path(tempfile.mkdtemp(dir=self.folder), "talk")
        apart(write_recording, self.data / TALK, hours, stem)
        return stem

    def _lectures(self, count: int) -> list[str]:
        with gzip.open(self.data / "ocw/dev.jsonl.gz", "rt", encoding="utf-8") as lines:
            lectures = [json.loads(line)["paragraphs"] for line in islice(lines, count)]
        return [" ".join(cue["text"] for paragraph in lecture for cue in paragraph) for lecture in lectures]

    def _in_turns(self, title: str, *arguments: object) -> None:
        rounds = [{version: self._run(version, *arguments) for version in self.pythons} for _ in range(self.rounds)]
        print(title)
        for version in self.pythons:
            print(f"  {version}: {Cost(*map(median, zip(*(costs[version] for costs in rounds), strict=True)))}")
        for field in ("seconds", "processor_seconds") if "baseline" in self.pythons else ():
            ratios = [getattr(costs["baseline"], field) / getattr(costs["this"], field) for costs in rounds]
            print(
                f"  {median(ratios):.2f} times as fast in {field} ({min(ratios):.2f} to {max(ratios):.2f})", flush=True
            )

    def _run(self, version: str, *arguments: object) -> Cost:
        out, cache = self.folder / version, self.folder / "cache"
        for earlier in (out, cache / "transcribe"):
            shutil.rmtree(earlier, ignore_errors=True)
        command = [self.pythons[version], "-m", "speechseg", "paragraph", *map(str, arguments), "-o", str(out)]
        environment, began = {**os.environ, "SPEECHSEG_CACHE": str(cache)}, time.monotonic()
        process = subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"this failed: {' '.join(command)}")
        return Cost(time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def bare(text: str) -> list[str]:
    return "".join(letter if letter.isalnum() or letter == "'" else " " for letter in text.lower()).split()


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """In a process of its own, since a child's peak memory counts its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    jobs = ["audio", "hour", "text", "call", "plain", "scale"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--baseline", type=os.path.abspath)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--jobs", nargs="+", choices=jobs, default=jobs)
    arguments = parser.parse_args()
    pythons = {"this": sys.executable} | ({"baseline": arguments.baseline} if arguments.baseline else {})
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments.data.absolute(), Path(folder), pythons, arguments.rounds)
        for job in arguments.jobs:
            getattr(benchmark, job)()


if __name__ == "__main__":
    main()
