"""Finding sentence ends in unpunctuated speech, from its words and pauses."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from speechseg.core.arrays import Floats, Integers, logit
from speechseg.models.manifest import SENTENCES_GRAPH, SentenceManifest
from speechseg.models.runtime import open_graph
from speechseg.text.tokens import count_words, tokens

_PAUSE_KNOTS = np.array([0.0, 0.1, 0.25, 0.5, 1.0])
_LONGEST_TELLING_PAUSE = 2.5
_CAPTION_PAUSE_TRUST = 0.5
_CHUNK_WORDS = 2000
_CONTEXT_WORDS = 50
_LONGEST_SENTENCE = 60
_SHORTEST_PART = 6


def pause_inputs(logits: Floats, pauses: Floats) -> Floats:
    hinges = np.maximum(0, np.minimum(pauses, _LONGEST_TELLING_PAUSE)[:, None] - _PAUSE_KNOTS)
    return np.column_stack([logits, hinges, np.ones(len(logits))])


def sentence_starts(
    logits: Floats, words: Sequence[str], pauses: Floats, word_level: bool, manifest: SentenceManifest
) -> list[int]:
    """The words that open a sentence, the first aside, from the logit that one ends with each word."""
    margins = logits - logit(manifest.threshold)
    with_pauses = pause_inputs(logits, pauses) @ manifest.pause_weights
    gain = np.nan_to_num(with_pauses - logit(manifest.threshold_with_pauses) - margins)
    # A caption's pause is a rough estimate: a long one tells, and a short one does not.
    margins += gain if word_level else _CAPTION_PAUSE_TRUST * np.maximum(gain, 0)
    margins[-1] = -np.inf
    # Of two rival ends a word apart, the likelier wins.
    is_peak = (margins > np.append(-np.inf, margins[:-1])) & (margins >= np.append(margins[1:], -np.inf))
    starts = [int(word) + 1 for word in np.flatnonzero((margins > 0) & (is_peak | (margins > 1.5)))]
    longest = _LONGEST_SENTENCE * max(1, len(words) / count_words(words))
    stretches = list(zip([0, *starts], [*starts, len(words)], strict=True))
    while stretches:
        first, stop = stretches.pop()
        if stop - first > longest:
            candidates = margins[first + _SHORTEST_PART : min(stop, first + 4 * _LONGEST_SENTENCE) - _SHORTEST_PART]
            starts.append(first + _SHORTEST_PART + int(np.argmax(candidates)) + 1)
            stretches += [(first, starts[-1]), (starts[-1], stop)]
    return sorted(starts)


class BlstmDetector:
    """What version 1 models have in place of a tagger."""

    def __init__(self, folder: Path, manifest: SentenceManifest, tokenizer: Tokenizer) -> None:
        self._graph = open_graph(folder / SENTENCES_GRAPH)
        self._manifest = manifest
        self._tokenizer = tokenizer

    def __call__(self, words: Sequence[str], pauses: Floats, word_level: bool) -> list[int]:
        return sentence_starts(self._logits(self._pieces(words)), words, pauses, word_level, self._manifest)

    def _pieces(self, words: Sequence[str]) -> Integers:
        """Each word's first and last piece, whatever its case and punctuation."""
        known = {}
        for word in set(words):
            ids = self._tokenizer.encode(" " + " ".join(tokens(word)), add_special_tokens=False).ids or [0]
            known[word] = (ids[0], ids[-1])
        return np.array([known[word] for word in words], dtype=np.int64).reshape(-1, 2)

    def _logits(self, pieces: Integers) -> Floats:
        parts = []
        for first in range(0, len(pieces), _CHUNK_WORDS):
            opening = max(0, first - _CONTEXT_WORDS)
            chunk = pieces[None, opening : first + _CHUNK_WORDS + _CONTEXT_WORDS]
            parts.append(self._graph.run(None, {"pieces": chunk})[0][0, first - opening :][:_CHUNK_WORDS])
        return np.concatenate(parts)
