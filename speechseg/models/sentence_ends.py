"""Finding sentence ends in unpunctuated speech, from its words and pauses."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from speechseg.core.arrays import Floats, logit
from speechseg.models.manifest import SentenceManifest
from speechseg.text.tokens import count_words

_PAUSE_KNOTS = np.array([0.0, 0.1, 0.25, 0.5, 1.0])
_LONGEST_TELLING_PAUSE = 2.5
_CAPTION_PAUSE_TRUST = 0.5
_LONGEST_SENTENCE = 60
_SHORTEST_PART = 6


def pause_inputs(logits: Floats, pauses: Floats) -> Floats:
    hinges = np.maximum(0, np.minimum(pauses, _LONGEST_TELLING_PAUSE)[:, None] - _PAUSE_KNOTS)
    return np.column_stack([logits, hinges, np.ones(len(logits))])


def with_pauses(logits: Floats, pauses: Floats, word_level: bool, manifest: SentenceManifest) -> Floats:
    """The logit that a sentence ends with each word, once the pause after it is counted."""
    margins = logits - logit(manifest.threshold)
    timed = pause_inputs(logits, pauses) @ manifest.pause_weights
    gain = np.nan_to_num(timed - logit(manifest.threshold_with_pauses) - margins)
    # A caption's pause is a rough estimate: a long one tells, and a short one does not.
    return np.asarray(logits + (gain if word_level else _CAPTION_PAUSE_TRUST * np.maximum(gain, 0)))


def sentence_starts(logits: Floats, words: Sequence[str], threshold: float) -> list[int]:
    """The words that open a sentence, the first aside."""
    margins = logits - logit(threshold)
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
