"""How close and how fast the aligner is, beside wav2vec2.

    python benchmarks/alignment.py DATA [--every N] [--wav2vec2] [--hour]

DATA holds speech/recordings (timed by PocketSphinx) and ted_aligned/audio (timed independently).
"""

from __future__ import annotations

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import soundfile

from speechseg.audio.alignment import align
from speechseg.audio.chunking import quiet_chunks
from speechseg.audio.load import open_waveform
from speechseg.audio.sources import AudioFile
from speechseg.core.document import Document
from speechseg.core.transcript import Word
from speechseg.io.discovery import find_recordings
from speechseg.io.loading import load_documents
from speechseg.lang.english.spelling import spoken_forms

RATE = 16000
Aligner = Callable[[Document, AudioFile], tuple[Document, float]]


def wav2vec2_aligner() -> Aligner:
    """CTC Viterbi over the whole recording; a table this large suits only short ones."""
    import torch
    from transformers import AutoTokenizer, Wav2Vec2ForCTC

    torch.set_num_threads(1)
    name = "facebook/wav2vec2-base-960h"
    model, letters = Wav2Vec2ForCTC.from_pretrained(name).eval(), AutoTokenizer.from_pretrained(name).get_vocab()

    def run(document: Document, audio: AudioFile) -> tuple[Document, float]:
        scores, times = [], []
        with open_waveform(audio, RATE) as waveform, torch.no_grad():
            for start, end in quiet_chunks(waveform, 15):
                samples = torch.tensor(waveform.read(start, max(end, start + 0.1)))[None]
                if samples.shape[1] >= 400:
                    logits = model((samples - samples.mean()) / (samples.std() + 1e-7)).logits[0]
                    scores.append(logits.log_softmax(-1).numpy())
                    times += [start + 0.02 * frame for frame in range(len(logits))]
        states, first_states = [0], []
        for word in document.words:
            first_states.append(len(states))
            for letter in "|".join([*spoken_forms(word.text), ""]).upper():
                states += [letters.get(letter, 0), 0]
        path = _viterbi(np.concatenate(scores), np.array(states))
        starts = np.array(times)[np.minimum(np.searchsorted(path, first_states), len(times) - 1)]
        words = tuple(Word(word.text, start) for word, start in zip(document.words, starts, strict=True))
        return replace(document, words=words), waveform.duration

    return run


def _viterbi(scores: np.ndarray, states: np.ndarray) -> np.ndarray:
    cannot_skip = np.where((states != 0) & (states != np.roll(states, 2)), 0, -np.inf)
    best, moves = np.where(np.arange(len(states)) < 2, 0, -np.inf), []
    for frame in scores:
        padded = np.pad(best, (2, 0), constant_values=-np.inf)
        options = np.stack([best, padded[1:-1], padded[:-2] + cannot_skip])
        moves.append(options.argmax(0).astype(np.int8))
        best = options.max(0) + frame[states]
    path = [len(states) - 1]
    for move in moves[:0:-1]:
        path.append(path[-1] - int(move[path[-1]]))
    return np.array(path[::-1])


def measure(title: str, aligner: Aligner, cases: list[tuple[Document, Path]]) -> None:
    errors, seconds, began = [], 0.0, time.process_time()
    for reference, audio in cases:
        aligned, duration = aligner(
            replace(reference, words=tuple(Word(word.text) for word in reference.words)), AudioFile(audio)
        )
        seconds += duration
        pairs = zip(reference.words, aligned.words, strict=True)
        errors += [
            np.inf if new.start is None else new.start - old.start for old, new in pairs if old.start is not None
        ]
    close = np.mean(np.abs(errors) <= 0.1001)
    speed, memory = seconds / (time.process_time() - began), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{title}: {seconds / 60:.0f} min, {close:.1%} of starts within 100 ms, offset {np.median(errors):+.3f} s, "
        f"{np.isinf(errors).mean():.1%} untimed, {speed:.0f}x real time on a core, peak {memory:.0f} MB",
        flush=True,
    )


def an_hour(cases: list[tuple[Document, Path]], path: Path) -> tuple[Document, Path]:
    """Recordings end to end, with the text of every fifth left out."""
    words: list[Word] = []
    with soundfile.SoundFile(path, "w", RATE, 1) as joined:
        for number, (document, audio) in enumerate(cases):
            offset = joined.frames / RATE
            if offset >= 3600:
                break
            with open_waveform(AudioFile(audio), RATE) as waveform:
                joined.write(waveform.read(0, waveform.duration).clip(-1, 1))
            if number % 5:
                words += [Word(word.text, word.start and word.start + offset) for word in document.words]
    return Document("hour", tuple(words)), path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth recording")
    parser.add_argument("--wav2vec2", action="store_true")
    parser.add_argument("--hour", action="store_true")
    arguments = parser.parse_args()
    aligner = wav2vec2_aligner() if arguments.wav2vec2 else align
    for folder in ("speech/recordings", "ted_aligned/audio"):
        recordings = find_recordings([arguments.data / folder])[:: arguments.every]
        cases = [(next(load_documents(recording)), recording.audio[0]) for recording in recordings]
        if arguments.hour:
            with tempfile.TemporaryDirectory() as scratch:
                return measure("an hour, a fifth untranscribed", aligner, [an_hour(cases, Path(scratch, "hour.wav"))])
        measure(folder, aligner, cases)
    return None


if __name__ == "__main__":
    main()
