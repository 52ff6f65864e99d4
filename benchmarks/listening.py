"""Whether times and audio ever make paragraphs worse than text alone: rough times, noise, and Whisper's word times.

    python benchmarks/listening.py DATA [--cache DIR] [--asr-model openai/whisper-tiny]

The recordings are the two talks of DATA/ted_aligned/audio, and every eighth of DATA/speech. The noise is white.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from common import as_job, jobs_of, scored, untimed

from speechseg.audio.load import open_waveform
from speechseg.audio.sources import AudioFile
from speechseg.batch.jobs import Job
from speechseg.batch.reading import read_transcripts
from speechseg.core.document import Document
from speechseg.core.transcript import Word
from speechseg.evaluation.metrics import gain, scores
from speechseg.pipeline.runner import Pipeline
from speechseg.text.matching import retime

RATE = 16000


def compare(title: str, forms: Mapping[str, Sequence[Job]], cache: Path) -> None:
    """The first form is the one that the others are set against."""
    first = None
    for name, jobs in forms.items():
        tables, counts = zip(*scored(jobs, cache), strict=True)
        gaps = pd.concat(table[:-1] for table in tables)
        first = first or counts
        likelihood = (1 - gaps["reference_break"].astype(float) - gaps["break_probability"]).abs()
        loss = -np.log(likelihood.clip(lower=1e-4)).mean()
        figures = f"k-kappa {scores(counts)['k_kappa']:.3f}, gain {gain(counts, first)}, log loss {loss:.3f}"
        print(f"{title} ({len(counts)}), {name}: {figures}", flush=True)


def with_noise(audio: Path, decibels_below: float, folder: Path) -> Path:
    with open_waveform(AudioFile(audio), RATE) as waveform:
        samples = waveform.read(0, waveform.duration)
    noise = np.random.default_rng(0).normal(0, samples.std() * 10 ** (-decibels_below / 20), len(samples))
    soundfile.write(path := folder / f"{audio.stem}-{decibels_below}.wav", samples + noise, RATE, "FLOAT")
    return path


def on_whispers_times(document: Document, hypothesis: Sequence[Word]) -> Document:
    return replace(document, words=tuple(retime(document.words, hypothesis).words))


def recorded_forms(jobs: Sequence[Job], asr_model: str, cache: Path, folder: Path) -> dict[str, list[Job]]:
    from speechseg.batch.config import JobConfig
    from speechseg.batch.runner import Batch
    from speechseg.settings import Options

    documents, sounds = [read_transcripts(job)[0] for job in jobs], [job.recording.audio[0] for job in jobs]
    alone = [replace(as_job(document, audio), document=None) for document, audio in zip(documents, sounds, strict=True)]
    config = JobConfig(Pipeline.of(Options(asr_model=asr_model), ["transcribe"]), attrgetter("words"), cache=cache)
    hypotheses = Batch(warns=False).values(alone, config, "transcribe")
    whispered = [on_whispers_times(*pair) for pair in zip(documents, hypotheses, strict=True)]
    return {
        "text": [as_job(untimed(document)) for document in documents],
        "word times": list(map(as_job, documents)),
        "word times and audio": list(map(as_job, documents, sounds)),
        **{
            f"the same, noise {level} dB below": [
                as_job(document, with_noise(audio, level, folder))
                for document, audio in zip(documents, sounds, strict=True)
            ]
            for level in (10, 0)
        },
        "Whisper's times": list(map(as_job, whispered)),
        "Whisper's times and audio": list(map(as_job, whispered, sounds)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--asr-model", default="openai/whisper-tiny")
    arguments = parser.parse_args()
    data, words = arguments.data, arguments.data / "ted_aligned/words.jsonl.gz"
    with tempfile.TemporaryDirectory() as scratch:
        cache = arguments.cache or Path(scratch)
        for path in (words, data / "ocw/test.jsonl.gz"):
            timed = [job for job in jobs_of(path) if job.document.is_timed]
            forms = {"text": [as_job(untimed(job.document)) for job in timed], "times": timed}
            compare(str(path.relative_to(data)), forms, cache)
        talks = [job for job in jobs_of(words, data / "ted_aligned/audio") if job.audio]
        for title, jobs in (("TED", talks), ("speech", jobs_of(data / "speech")[::8])):
            compare(title, recorded_forms(jobs, arguments.asr_model, cache, Path(scratch)), cache)


if __name__ == "__main__":
    main()
