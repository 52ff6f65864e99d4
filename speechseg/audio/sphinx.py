"""PocketSphinx, set up to recognise one particular text."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pocketsphinx import Decoder, get_model_path
from pocketsphinx.lm import ArpaBoLM

from speechseg.audio.load import Waveform
from speechseg.audio.pronunciation import Pronouncer
from speechseg.core.transcript import Seconds

RATE = 16000
_FRAMES_PER_SECOND = 100
_BACKED_OFF_SHARE = 0.1
_WORDS_PER_LINE = 50
_SHORTEST_SECONDS = 0.1


class TimedWord(NamedTuple):
    word: str
    start: Seconds
    end: Seconds


class SphinxAligner:
    def __init__(self, waveform: Waveform, words: Sequence[str]) -> None:
        self._waveform = waveform
        pronouncer = Pronouncer(Path(get_model_path("en-us/cmudict-en-us.dict")))
        with tempfile.TemporaryDirectory() as folder:
            dictionary, model = Path(folder, "words.dict"), Path(folder, "text.arpa")
            dictionary.write_text(pronouncer.dictionary(sorted(set(words))), encoding="utf-8")
            _write_trigram_model(words, model)
            common = {"dict": str(dictionary), "samprate": RATE, "loglevel": "FATAL", "bestpath": False}
            self._recogniser = Decoder(lm=str(model), fwdflat=False, maxhmmpf=3000, **common)
            self._aligner = Decoder(lm=None, beam=1e-100, wbeam=1e-80, pbeam=1e-100, **common)

    def recognise(self, start: Seconds, end: Seconds) -> list[TimedWord]:
        return self._decode(self._recogniser, start, end)

    def force(self, words: Sequence[str], start: Seconds, end: Seconds) -> list[TimedWord]:
        """These words in this stretch; nothing if they cannot be fitted."""
        self._aligner.set_align_text(" ".join(words))
        hypothesis = self._decode(self._aligner, start, end)
        return hypothesis if len(hypothesis) == len(words) else []

    def _decode(self, decoder: Decoder, start: Seconds, end: Seconds) -> list[TimedWord]:
        samples = self._waveform.read(start, end)
        if len(samples) < _SHORTEST_SECONDS * RATE or not samples.any():
            return []
        # A trace of noise, since digital silence is unlike any silence that the model has heard.
        dither = np.random.default_rng(0).integers(-2, 3, len(samples))
        decoder.start_utt()
        decoder.process_raw(
            (samples * (30000 / self._waveform.peak) + dither).astype(np.int16).tobytes(), full_utt=True
        )
        decoder.end_utt()
        return [
            TimedWord(
                part.word.partition("(")[0],
                round(start + part.start_frame / _FRAMES_PER_SECOND, 2),
                round(start + (part.end_frame + 1) / _FRAMES_PER_SECOND, 2),
            )
            for part in decoder.seg() or ()
            if part.word[0] not in "<[("
        ]


def _write_trigram_model(words: Sequence[str], path: Path) -> None:
    """It expects the text's own word order, yet a line of it can start or end every few words."""
    lines = (words[first : first + _WORDS_PER_LINE + 2] for first in range(0, len(words), _WORDS_PER_LINE))
    model = ArpaBoLM(text="\n".join(map(" ".join, lines)), add_start=True, discount_mass=_BACKED_OFF_SHARE)
    model.compute()
    with path.open("w", encoding="utf-8") as stream:
        model.write(stream)
