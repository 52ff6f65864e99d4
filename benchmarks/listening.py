"""Whether times and audio ever make paragraphs worse than text alone: rough times, noise, and Whisper's word times.

    python benchmarks/listening.py DATA [--cache DIR] [--asr-model openai/whisper-tiny]

The recordings are the two talks of DATA/ted_aligned/audio, and every eighth of DATA/speech. The noise is white.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from common import as_source, segmented, sources_of, untimed

from speechseg.audio.load import open_waveform
from speechseg.batch.jobs import Job, read_transcripts
from speechseg.core.document import Document
from speechseg.evaluation.metrics import gain, scores
from speechseg.io.loading import is_timed
from speechseg.text.matching import retime

RATE = 16000


def compare(title: str, forms: Mapping[str, Sequence[Job]], cache: Path) -> None:
    """The first form is the one that the others are set against."""
    first = None
    for name, sources in forms.items():
        results = [result for result in segmented(sources, cache) if result.counts]
        counts, gaps = [result.counts for result in results], pd.concat(result.table[:-1] for result in results)
        first = first or counts
        chance_of_truth = (1 - gaps["reference_break"].astype(float) - gaps["break_probability"]).abs()
        loss = -np.log(chance_of_truth.clip(lower=1e-4)).mean()
        figures = f"k-kappa {scores(counts)['k_kappa']:.3f}, gain {gain(counts, first)}, log loss {loss:.3f}"
        print(f"{title} ({len(counts)}), {name}: {figures}", flush=True)


def with_noise(audio: Path, decibels_below: float, folder: Path) -> Path:
    with open_waveform(audio, RATE) as waveform:
        samples = waveform.read(0, waveform.duration)
    noise = np.random.default_rng(0).normal(0, samples.std() * 10 ** (-decibels_below / 20), len(samples))
    soundfile.write(path := folder / f"{audio.stem}-{decibels_below}.wav", samples + noise, RATE, "FLOAT")
    return path


def on_whispers_times(document: Document, heard: Sequence[object]) -> Document:
    return replace(document, words=tuple(retime([word.text for word in document.words], heard).words))


def recorded_forms(sources: Sequence[Job], asr_model: str, cache: Path, folder: Path) -> dict[str, list[Job]]:
    from speechseg.batch.config import SEGMENTING, JobConfig
    from speechseg.batch.runner import Batch
    from speechseg.settings import Options

    documents, sounds = [read_transcripts(source)[0] for source in sources], [source.audio for source in sources]
    alone = [
        replace(as_source(document, audio), document=None) for document, audio in zip(documents, sounds, strict=True)
    ]
    plan = JobConfig(SEGMENTING, Options(asr_model=asr_model), cache=cache, returns=frozenset(["transcript"]))
    heard = [result.transcript.words for result in Batch(warns=False).run(alone, plan, "transcribe")]
    whispered = [on_whispers_times(*pair) for pair in zip(documents, heard, strict=True)]
    return {
        "text": [as_source(untimed(document)) for document in documents],
        "word times": list(map(as_source, documents)),
        "word times and audio": list(map(as_source, documents, sounds)),
        **{
            f"the same, noise {level} dB below": [
                as_source(document, with_noise(audio, level, folder))
                for document, audio in zip(documents, sounds, strict=True)
            ]
            for level in (10, 0)
        },
        "Whisper's times": list(map(as_source, whispered)),
        "Whisper's times and audio": list(map(as_source, whispered, sounds)),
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
        for path in (words, data / "ted/test.jsonl.gz", data / "ocw/test.jsonl.gz"):
            timed = [source for source in sources_of(path) if is_timed(source.document)]
            forms = {"text": [as_source(untimed(source.document)) for source in timed], "times": timed}
            compare(str(path.relative_to(data)), forms, cache)
        talks = [source for source in sources_of(words, data / "ted_aligned/audio") if source.audio]
        for title, sources in (("TED", talks), ("speech", sources_of(data / "speech")[::8])):
            compare(title, recorded_forms(sources, arguments.asr_model, cache, Path(scratch)), cache)


if __name__ == "__main__":
    main()
