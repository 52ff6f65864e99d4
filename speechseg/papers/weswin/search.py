"""Abbasi et al.'s search over stride, weighting and threshold, for one encoder."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from speechseg.core.arrays import Floats, sigmoid
from speechseg.core.layers import Encoded
from speechseg.core.threads import thread_count
from speechseg.evaluation.metrics import Counts, count
from speechseg.models.encoder import Encoder
from speechseg.models.windows import Stride, Window
from speechseg.settings import WindowSettings
from speechseg.training.encoder import measure_edge_loss
from speechseg.training.examples import LabelledText

RAMPS = (5, 8, 10, 12)
WEIGHTINGS = ("uniform", "linear", "polynomial", "loss")
# The paper's run from 0.3 to 0.7; paragraphs are less certain than Wikipedia's sections.
_THRESHOLDS = np.arange(0.1, 0.71, 0.02).round(2)


@dataclass(frozen=True)
class _Read:
    """One document under every stride. A window that several strides share is read once."""

    plans: dict[Stride, list[Window]]
    windows: dict[Window, Encoded]
    seconds: dict[Window, float]

    @classmethod
    def of(cls, encoder: Encoder, text: LabelledText, strides: Sequence[int | None]) -> _Read:
        tokens = encoder.tokenise(text.sentences)
        read = cls({stride: encoder.plan(tokens, stride) for stride in strides}, {}, {})

        def timed(window: Window) -> None:
            began = time.perf_counter()
            encoded = encoder.forward(tokens, window)
            read.seconds[window] = time.perf_counter() - began
            read.windows[window] = Encoded(encoded.logits, encoded.states[:, :0])

        with ThreadPoolExecutor(thread_count()) as pool:
            list(pool.map(timed, {window for plan in read.plans.values() for window in plan}))
        return read

    def probabilities(self, encoder: Encoder, settings: WindowSettings) -> Floats:
        """The last sentence is left out."""
        outputs = [(window, self.windows[window]) for window in self.plans[encoder.stride(settings)]]
        return sigmoid(encoder.combine(outputs, settings).logits[:-1])


def best_threshold(texts: Sequence[LabelledText], values: Sequence[Floats], thresholds: Floats) -> tuple[float, float]:
    """The threshold with the highest F1, and that F1."""
    labels = np.concatenate([text.ends_paragraph[:-1] for text in texts]).astype(bool)
    said = np.concatenate(values) > thresholds[:, None]
    f1 = 2 * (said & labels).sum(axis=1) / np.maximum(said.sum(axis=1) + labels.sum(), 1)
    return float(thresholds[f1.argmax()]), round(float(f1.max()), 4)


def counts_above(texts: Sequence[LabelledText], values: Sequence[Floats], threshold: float) -> list[Counts]:
    return [
        count(text.ends_paragraph[:-1], (own > threshold).tolist()) for text, own in zip(texts, values, strict=True)
    ]


def search(
    encoder: Encoder,
    dev: Sequence[LabelledText],
    test: Sequence[LabelledText],
    strides: Sequence[int],
    advance: Callable[[float, str], None],
) -> dict[str, Any]:
    """Every trial on dev and, for the best of each stride and weighting, the counts on test.

    Half of dev gives the loss-based weights, and the other half chooses.
    """
    edge_loss = measure_edge_loss(encoder, dev[::2])
    encoder = replace(encoder, manifest=encoder.manifest.model_copy(update={"edge_loss": edge_loss}))
    dev, reads = dev[1::2] or dev, []
    for done, text in enumerate((*dev, *test), 1):
        reads.append(_Read.of(encoder, text, (None, *strides)))
        advance(done / (len(dev) + len(test)), "")
    dev_reads, test_reads = reads[: len(dev)], reads[len(dev) :]

    def trial(settings: WindowSettings) -> dict[str, Any]:
        threshold, f1 = best_threshold(dev, [read.probabilities(encoder, settings) for read in dev_reads], _THRESHOLDS)
        ramp = None if settings.weighting == "uniform" else settings.k
        return {
            "stride": settings.stride,
            "weighting": settings.weighting,
            "k": ramp,
            "threshold": threshold,
            "dev_f1": f1,
        }

    trials, tested = [], []
    for rivals in _grid(strides):
        trials += (own := list(map(trial, rivals)))
        settings, best = max(zip(rivals, own, strict=True), key=lambda pair: pair[1]["dev_f1"])
        counts = counts_above(test, [read.probabilities(encoder, settings) for read in test_reads], best["threshold"])
        seconds = sum(read.seconds[window] for read in test_reads for window in read.plans[encoder.stride(settings)])
        tested.append({**best, "counts": counts, "documents_a_minute": round(60 * len(test) / seconds, 1)})
    return {"edge_loss": asdict(edge_loss), "trials": trials, "tested": tested}


def _grid(strides: Sequence[int]) -> Iterator[list[WindowSettings]]:
    yield [WindowSettings(stride=None, weighting="uniform")]
    for stride in strides:
        for weighting in WEIGHTINGS:
            ramps = RAMPS[:1] if weighting == "uniform" else RAMPS
            values = {"stride": stride, "weighting": weighting, "p": 2, "epsilon": 0.1}
            yield [WindowSettings.model_validate({**values, "k": ramp}) for ramp in ramps]
