"""Settling a diariser's turns with the words. A change falls between sentences, unless the sound is clear."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.layers import Sentences
from speechseg.core.transcript import Seconds, SpeakerTurn, Word

_JITTER = 0.25
# The seconds of speech that a change inside a sentence must give to the right speaker.
_COST_AT_SEAM = 0.6
_COST_IN_PHRASE = 1.2
# Whisper stretches a word over the silence after it, and into the next turn.
_MOST_A_WORD_COUNTS = 0.5
_SEAM_PAUSE = 0.3
_SEAM_MARKS = ",;:.?!…-–—，、；：،؛"


class Turns:
    def __init__(self, turns: Sequence[SpeakerTurn]) -> None:
        self.starts, self.ends = np.array(sorted((turn.start, turn.end) for turn in turns)).T
        labels = [turn.speaker for turn in sorted(turns, key=lambda turn: (turn.start, turn.end))]
        self.speakers, self.owners = np.unique(labels, return_inverse=True)
        self.reached = np.maximum.accumulate(self.ends)

    def covered_share(self, times: Floats) -> float:
        latest = np.searchsorted(self.starts, times + _JITTER) - 1
        return float(np.mean((latest >= 0) & (times <= self.reached[latest] + _JITTER)))

    def speaker(self, start: Seconds, end: Seconds) -> str:
        """Whose turns overlap this span most; in a silence, whose turn is nearest."""
        near = self._near(start, end)
        starts, ends, length = self.starts[near], self.ends[near], max(end - start, _JITTER)
        overlaps = np.minimum(ends, end) - np.maximum(starts, start)
        # A turn that lies within the span is likelier its own than a long one that jitter or crosstalk lays over it.
        is_within = (starts >= start - _JITTER) & (ends <= end + _JITTER)
        scores = np.bincount(self.owners[near], overlaps.clip(min=0)).clip(max=length)
        scores += np.bincount(self.owners[near], is_within * (ends - starts).clip(_JITTER, length))
        return str(self.speakers[scores.argmax() if scores.any() else self.owners[near][overlaps.argmax()]])

    def overlaps(self, starts: Floats, ends: Floats) -> Floats:
        """The seconds in common, with a row for each span and a column for each speaker nearby."""
        near = self._near(starts.min(), ends.max())
        shared = np.minimum(self.ends[near], ends[:, None]) - np.maximum(self.starts[near], starts[:, None])
        is_owner = self.owners[near, None] == np.unique(self.owners[near])
        return np.asarray(np.minimum(shared.clip(min=0) @ is_owner, (ends - starts)[:, None]))

    def _near(self, start: Seconds, end: Seconds) -> slice:
        first = max(int(np.searchsorted(self.reached, start - _JITTER)) - 1, 0)
        return slice(first, int(np.searchsorted(self.starts, end + _JITTER)) + 1)


def word_speakers(words: Sequence[Word], sentences: Sentences, turns: Turns) -> list[str]:
    opening = dict(_stretches(words, sentences, turns))
    return [opening[first] for first, stop in pairwise([*opening, len(words)]) for _ in range(first, stop)]


def _stretches(words: Sequence[Word], sentences: Sentences, turns: Turns) -> Iterator[tuple[int, str]]:
    """The first word of each sentence, or of each part of one, with its speaker."""
    starts, ends = sentences.timeline.starts, sentences.timeline.ends
    for offset, (first, stop) in zip(sentences.offsets, pairwise(sentences.spoken_offsets), strict=False):
        costs = [_cost(words, sentences, place) for place in range(first + 1, stop)]
        weights = _MOST_A_WORD_COUNTS / np.maximum(ends[first:stop] - starts[first:stop], _MOST_A_WORD_COUNTS)
        overlaps = weights[:, None] * turns.overlaps(starts[first:stop], ends[first:stop])
        cuts = (first + cut for cut in _cuts(overlaps, costs))
        for opening, closing in pairwise([first, *cuts, stop]):
            word = offset if opening == first else sentences.word_indices[opening]
            yield word, turns.speaker(starts[opening], ends[opening:closing].max())


def _cost(words: Sequence[Word], sentences: Sentences, place: int) -> float:
    """Of a change before this spoken word. A restored comma is only a guess, so `words` are the input's."""
    line = sentences.timeline
    if sentences.spoken[place].start is None:
        # Inside a caption, nothing says which word the change falls on.
        return np.inf
    is_seam = words[sentences.word_indices[place - 1]].text[-1] in _SEAM_MARKS or line.pauses[place - 1] >= _SEAM_PAUSE
    return _COST_AT_SEAM if is_seam or not line.word_level else _COST_IN_PHRASE


def _cuts(overlaps: Floats, costs: Sequence[float]) -> list[int]:
    """The words at which the speaker changes, on the path with the most overlap less its costs (Viterbi)."""
    if np.count_nonzero(overlaps.any(axis=0)) < 2:
        return []
    scores, steps = overlaps[0], []
    for row, cost in zip(overlaps[1:], costs, strict=True):
        switched = scores.max() - cost
        steps.append((switched > scores, scores.argmax()))
        scores = np.maximum(scores, switched) + row
    cuts, speaker = [], scores.argmax()
    for place in range(len(steps), 0, -1):
        has_switched, before = steps[place - 1]
        if has_switched[speaker]:
            cuts.append(place)
            speaker = before
    return cuts[::-1]
