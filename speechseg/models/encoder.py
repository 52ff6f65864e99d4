"""Reading a document through overlapping sentence windows."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from speechseg.core.arrays import Floats, Integers, logit, sigmoid
from speechseg.core.layers import Encoded
from speechseg.core.threads import map_in_threads
from speechseg.models.manifest import ENCODER_GRAPH, EncoderManifest
from speechseg.models.runtime import Graph, graph_function
from speechseg.models.tokens import load_tokenizer, tokenise
from speechseg.models.weighting import position_weights
from speechseg.models.windows import Overlap, Stride, Tokens, Window, pack, plan_windows
from speechseg.settings import WindowSettings
from speechseg.text.nonspeech import spoken_text


@dataclass(frozen=True)
class Encoder:
    graph: Graph
    tokenizer: Tokenizer
    manifest: EncoderManifest
    has_backbone: bool = False
    """Then the graph's third output, if it has one, is each token's state in a frozen layer."""

    @classmethod
    def load(cls, folder: Path, manifest: EncoderManifest, backbone: Path | None = None) -> Encoder:
        graph = graph_function(folder / ENCODER_GRAPH, backbone)
        return cls(graph, load_tokenizer(backbone or folder), manifest, backbone is not None)

    def tokenise(self, sentences: Sequence[str]) -> list[list[int]]:
        texts = list(map(spoken_text, sentences))
        return tokenise(self.tokenizer, texts, self.manifest.sentence_tokens, self.manifest.leading_space)

    def count_tokens(self, text: str) -> int:
        return len(tokenise(self.tokenizer, [text], sys.maxsize)[0])

    def plan(self, tokens: Sequence[Tokens], stride: Stride) -> list[Window]:
        return plan_windows(list(map(len, tokens)), self.manifest.window_tokens, stride)

    def forward(self, tokens: Sequence[Tokens], window: Window) -> Encoded:
        # One window a call: there is no padding, and int8 scales do not depend on a batch's other members.
        inputs, scored = pack([tokens[window.start : window.stop]], self.manifest.special), slice(window.scored)
        logits, states, *others = self.graph(inputs)
        if self.has_backbone and others:
            return Encoded(
                logits[0, scored], states[0, scored], sentence_means(others[0][0], inputs["marks"][0, scored])
            )
        return Encoded(logits[0, scored], states[0, scored])

    def forward_windows(self, sentences: Sequence[str], stride: Stride) -> list[tuple[Window, Encoded]]:
        tokens = self.tokenise(sentences)
        return map_in_threads(lambda window: (window, self.forward(tokens, window)), self.plan(tokens, stride))

    def encode(self, sentences: Sequence[str], settings: WindowSettings) -> Encoded:
        return self.combine(self.forward_windows(sentences, self.stride(settings)), settings)

    def stride(self, settings: WindowSettings) -> Stride:
        if settings.stride != "auto":
            return settings.stride
        return self.manifest.stride or Overlap(self.manifest.overlap)

    def combine(self, outputs: Sequence[tuple[Window, Encoded]], settings: WindowSettings) -> Encoded:
        """The weighted mean, over windows, of each sentence's probability and states."""
        count, first = outputs[-1][0].stop, outputs[0][1]
        totals = np.zeros((count, 2 + first.states.shape[1]))
        frozen = np.zeros((count, first.frozen.shape[1]), np.float32)
        for window, encoded in outputs:
            weights = position_weights(window.scored, settings, self.manifest.edge_loss)
            own = slice(window.start, window.start + window.scored)
            totals[own] += weights[:, None] * addends(encoded)
            if frozen.size:
                frozen[own] += weights[:, None] * encoded.frozen
        frozen /= totals[:, :1]
        return Encoded(*means(totals), frozen.astype(np.float16))


def addends(encoded: Encoded) -> Floats:
    """A row a sentence, to be weighted and summed over windows."""
    return np.column_stack([np.ones(len(encoded.logits)), sigmoid(encoded.logits), encoded.states])


def means(totals: Floats) -> tuple[Floats, Floats]:
    """The logits and the states, from sums of `addends`."""
    rows = totals[:, 1:] / totals[:, :1]
    return logit(rows[:, 0]).astype(np.float32), rows[:, 1:].astype(np.float32)


def sentence_means(token_states: Floats, marks: Integers) -> Floats:
    """Over each sentence's own tokens, which end before its mark. They are in half precision, as they are wide."""
    spans = zip([1, *(marks[:-1] + 1)], marks, strict=True)
    return np.array([token_states[first:stop].sum(axis=0) / max(stop - first, 1) for first, stop in spans], np.float16)
