"""What the feature extractors read: a document's sentences, placed in time."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from speechseg.audio.holes import find_holes, without
from speechseg.audio.silence import Stretch
from speechseg.core.arrays import Integers
from speechseg.core.document import Document
from speechseg.core.layers import Contours, Sentences, present
from speechseg.core.transcript import Seconds
from speechseg.featurizers.pauses import Spans, correct_by_ear
from speechseg.lang import get_language
from speechseg.lang.language import Language
from speechseg.text.sentences import sentence_texts
from speechseg.text.tokens import count_words, tokens

_MAX_UNTIMED_WORDS = 3


@dataclass(frozen=True)
class FeatureContext:
    document: Document

    @property
    def sentences(self) -> Sentences:
        return present(self.document.sentences)

    @cached_property
    def holes(self) -> list[Stretch]:
        return find_holes(self.sentences, self.document.contours)

    @cached_property
    def contours(self) -> Contours | None:
        return self.document.contours and without(self.document.contours, self.holes)

    @cached_property
    def language(self) -> Language:
        return get_language(self.document.language)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """As the input spelt them."""
        return sentence_texts(self.document.words, self.sentences)

    @cached_property
    def word_counts(self) -> Integers:
        spoken, offsets = self.sentences.spoken, self.sentences.spoken_offsets
        return np.array([count_words(word.text for word in spoken[first:stop]) for first, stop in pairwise(offsets)])

    @cached_property
    def tokens(self) -> list[list[str]]:
        spoken, offsets = self.sentences.spoken, self.sentences.spoken_offsets
        return [tokens(" ".join(word.text for word in spoken[first:stop])) for first, stop in pairwise(offsets)]

    @cached_property
    def first_words(self) -> Integers:
        return np.array(self.sentences.spoken_offsets[:-1])

    @cached_property
    def last_words(self) -> Integers:
        return np.array([edge - 1 for edge in self.sentences.spoken_offsets[1:]])

    @cached_property
    def speakers(self) -> list[str | None]:
        return [self.sentences.spoken[first].speaker for first in self.first_words]

    @cached_property
    def timed_words(self) -> dict[int, tuple[Seconds, Seconds]]:
        """By number, the span of each word that has a start of its own. A caption's start is not a word's."""
        line = self.sentences.timeline
        rows = zip(self.sentences.word_indices, self.sentences.spoken, line.starts, line.ends, strict=True)
        return {place: (start, end) for place, word, start, end in rows if line.word_level and word.start is not None}

    @cached_property
    def spans(self) -> Spans:
        line, last = self.sentences.timeline, self.last_words
        sources = [
            None if np.isnan(pause) else "times" if measured else "estimate"
            for pause, measured in zip(line.pauses[last], line.measured[last], strict=True)
        ]
        spans = Spans(line.starts[self.first_words], line.ends[last], line.pauses[last], sources)
        for gap in np.flatnonzero(np.isnan(spans.pauses[:-1])).tolist() if line.word_level else ():
            self._reach_over_untimed_words(spans, gap)
        # Contours drawn from word statistics have no silences to find.
        if self.contours is not None and self.contours.is_measured:
            correct_by_ear(spans, self.sentences, self.contours, self.holes)
        return spans

    def _reach_over_untimed_words(self, spans: Spans, gap: int) -> None:
        """Time that is left over before the next timed word was most likely spent between the sentences."""
        line, first = self.sentences.timeline, self.first_words[gap + 1]
        spare = line.pauses[first : min(first + _MAX_UNTIMED_WORDS, self.last_words[gap + 1] + 1)]
        known = first + np.flatnonzero(~np.isnan(spare))
        if self.sentences.spoken[first].start is None and len(known):
            spans.pauses[gap], spans.sources[gap] = line.pauses[known[0]], "estimate"
            delay = max(0.0, line.starts[known[0] + 1] - line.ends[known[0]])
            spans.starts[gap + 1] = round(spans.starts[gap + 1] + delay, 3)
            if known[0] == self.last_words[gap + 1]:
                spans.ends[gap + 1] = line.starts[known[0] + 1]
                spans.pauses[gap + 1], spans.sources[gap + 1] = np.nan, None
