"""PocketSphinx, set up to hear one particular text."""

from __future__ import annotations

import math
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pocketsphinx import Decoder, get_model_path

from speechseg.audio.load import Waveform
from speechseg.audio.pronunciation import Pronouncer
from speechseg.core.document import Seconds

RATE = 16000
_FRAMES_PER_SECOND = 100
_BACKED_OFF_SHARE = 0.1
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
            model.write_text(trigram_model(words), encoding="utf-8")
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


def trigram_model(words: Sequence[str]) -> str:
    """In ARPA format. It expects the text's own word order, yet can start or resume anywhere."""
    sequence = ["<s>", *words, "</s>"]
    counts = [Counter(zip(*(sequence[skip:] for skip in range(order)), strict=False)) for order in (1, 2, 3)]
    counts[0][("</s>",)] += len(words) // 50
    lines = ["\\data\\", *(f"ngram {order}={len(grams)}" for order, grams in enumerate(counts, 1))]
    for order, grams in enumerate(counts, 1):
        lines += ["", f"\\{order}-grams:"]
        for gram, count in sorted(grams.items()):
            share = (
                count / len(sequence) if order == 1 else (1 - _BACKED_OFF_SHARE) * count / counts[order - 2][gram[:-1]]
            )
            back_off = "" if order == 3 else " 0" if gram == ("<s>",) else f" {math.log10(_BACKED_OFF_SHARE):.4f}"
            lines.append(f"{math.log10(share):.4f} {' '.join(gram)}{back_off}")
    return "\n".join([*lines, "", "\\end\\", ""])
