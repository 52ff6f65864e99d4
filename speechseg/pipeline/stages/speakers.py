"""Who says each sentence, from a diariser's turns, and the names that the user gives them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from speechseg.core.arrays import Floats
from speechseg.core.document import Document
from speechseg.core.layers import Sentences
from speechseg.core.transcript import Seconds, SpeakerTurn
from speechseg.pipeline.stage import Stage
from speechseg.text.sentences import split_sentences
from speechseg.text.stops import has_final_mark

_JITTER = 0.25
_MIN_COVERED_SHARE = 0.5
_MIN_RUN = 1.0


class AssignSpeakers(Stage):
    name = "speakers"
    requires = ("words",)
    uses = ("turns", "language", "breaks", "punctuated", "sentence_starts")
    provides = ("words",)
    is_cached = False

    def applies(self, document: Document) -> bool:
        return bool(document.turns or self.options.speakers)

    def __call__(self, document: Document) -> Document:
        return self._named(self._diarised(document) if document.turns else document)

    def _diarised(self, document: Document) -> Document:
        if not document.is_timed:
            return document.with_warnings("its RTTM file was not used, as the transcript has no times")
        turns = _Turns(document.turns)
        unlabelled = replace(document, words=tuple(replace(word, speaker=None) for word in document.words))
        sentences = split_sentences(unlabelled, self.options.keep_breaks)
        if (share := turns.covered_share(sentences.timeline.starts)) < _MIN_COVERED_SHARE:
            return document.with_warnings(f"its RTTM file was not used, as only {share:.0%} of the words are in a turn")
        opening = dict(_speaker_changes(document, sentences, turns))
        words, speaker = [], None
        for index, word in enumerate(document.words):
            words.append(replace(word, speaker=(speaker := opening.get(index, speaker))))
        own = {word.speaker for word in document.words} - {None, *turns.speakers}
        warnings = ["the speakers of its RTTM file replace the transcript's own"] if own else []
        return replace(document, words=tuple(words)).with_warnings(*warnings)

    def _named(self, document: Document) -> Document:
        names = self.options.speakers
        present = dict.fromkeys(word.speaker for word in document.words if word.speaker)
        if unknown := [label for label, name in names.items() if label not in present and name not in present]:
            known = f"its speakers are {', '.join(present)}" if present else "it has no speakers"
            document = document.with_warnings(f"there is no {' or '.join(unknown)} to name, as {known}")
        words = (
            replace(word, speaker=names[word.speaker]) if word.speaker in names else word for word in document.words
        )
        return replace(document, words=tuple(words))


class _Turns:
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
        first = max(int(np.searchsorted(self.reached, start - _JITTER)) - 1, 0)
        near = slice(first, int(np.searchsorted(self.starts, end + _JITTER)) + 1)
        starts, ends, length = self.starts[near], self.ends[near], max(end - start, _JITTER)
        overlaps = np.minimum(ends, end) - np.maximum(starts, start)
        # A turn that lies within the span is likelier its own than a long one that jitter or crosstalk lays over it.
        is_within = (starts >= start - _JITTER) & (ends <= end + _JITTER)
        scores = np.bincount(self.owners[near], overlaps.clip(min=0)).clip(max=length)
        scores += np.bincount(self.owners[near], is_within * (ends - starts).clip(_JITTER, length))
        return str(self.speakers[scores.argmax() if scores.any() else self.owners[near][overlaps.argmax()]])


def _speaker_changes(document: Document, sentences: Sentences, turns: _Turns) -> Iterator[tuple[int, str]]:
    """The first word of each stretch by one speaker, with that speaker."""
    starts, ends = sentences.timeline.starts.tolist(), sentences.timeline.ends.tolist()
    for offset, (first, stop) in zip(sentences.offsets, pairwise(sentences.spoken_offsets), strict=False):
        cuts = [first]
        # Where the sentence's end is only a guess, a lasting change of voice is better evidence.
        if sentences.timeline.word_level and not has_final_mark(document.words[sentences.word_indices[stop - 1]].text):
            by_voice = groupby(range(first, stop), lambda word: turns.speaker(starts[word], ends[word]))
            runs = [list(run) for _, run in by_voice]
            cuts += [run[0] for run in runs if ends[run[-1]] - starts[run[0]] >= _MIN_RUN][1:]
        for opening, closing in pairwise([*cuts, stop]):
            word = offset if opening == first else sentences.word_indices[opening]
            yield word, turns.speaker(starts[opening], max(ends[opening:closing]))
