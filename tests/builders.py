"""Small inputs for tests. Every signal made here is synthetic."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from speechseg.core.document import Document
from speechseg.core.transcript import Word
from speechseg.featurizers.table import sentence_table
from speechseg.io.discovery import find_recordings
from speechseg.io.loading import load_documents
from speechseg.text.sentences import sentence_texts, split_sentences
from speechseg.workflows.paragraph import SAMPLE

ROOT = Path(__file__).parent.parent
TALK = SAMPLE / "synthetic_talk"
TALK_TEXT = TALK.with_suffix(".txt").read_text(encoding="utf-8")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(path):
    (recording,) = find_recordings([path])
    (document,) = load_documents(recording)
    return document


def said(document):
    return " ".join(word.text for word in document.words)


def times(document):
    return [(word.start, word.end) for word in document.words]


def turns(document):
    return [speaker for speaker, _ in groupby(word.speaker for word in document.words)]


def srt(*cues):
    """A second each, from 0."""
    clocks = [f"00:{second // 60:02}:{second % 60:02},000" for second in range(len(cues) + 1)]
    return "".join(f"{at + 1}\n{clocks[at]} --> {clocks[at + 1]}\n{cue}\n\n" for at, cue in enumerate(cues))


def untimed(text, **more):
    return Document("talk", tuple(map(Word, text.split())), **more)


def timed(*rows):
    return Document("talk", tuple(Word(*row) for row in rows))


def with_sentences(document):
    sentences = split_sentences(document)
    return replace(document, sentences=sentences, sentence_texts=sentence_texts(document.words, sentences))


def table_of(document, contours=None):
    return sentence_table(with_sentences(replace(document, contours=contours)))


def voice(hertz, seconds, rate=16000, level=0.2):
    """Harmonics that fall off as a vowel's do. `hertz` is a pitch, or a pair to glide between in semitones."""
    pitch = np.geomspace(*np.broadcast_to(hertz, 2), round(seconds * rate))
    phase = 2 * np.pi * np.cumsum(pitch) / rate
    return level * sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 8))


def silence(seconds, rate=16000):
    return np.random.default_rng(0).normal(0, 1e-4, round(seconds * rate))


def command(*arguments):
    return [sys.executable, "-m", "speechseg", *map(str, arguments)]


def run_process(*arguments, cwd=None):
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    return subprocess.run(
        command(*arguments), cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=300
    )
