"""Cue words (Lai et al., section 2.3): a sentence's first three words, and Knott's phrases."""

from __future__ import annotations

from typing import Any

from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import Column, Group
from speechseg.text.tokens import tokens, word_list

_PHRASES = frozenset(tuple(tokens(phrase)) for phrase in word_list("cue_phrases.txt"))
_FIRST_WORDS = frozenset(phrase[0] for phrase in _PHRASES)
_LONGEST = max(map(len, _PHRASES))


def _phrase_spans(words: list[str]) -> list[tuple[int, int]]:
    """The longest phrase wins, so that the "that" of "so that" is not found again."""
    spans, free_from = [], 0
    for first, word in enumerate(words):
        if first >= free_from and word in _FIRST_WORDS:
            stops = range(min(first + _LONGEST, len(words)), first, -1)
            if stop := next((stop for stop in stops if tuple(words[first:stop]) in _PHRASES), None):
                spans.append((first, stop))
                free_from = stop
    return spans


def _measure(context: FeatureContext) -> dict[str, Any]:
    found = [(_phrase_spans(words), len(words)) for words in context.tokens]
    return {
        **{f"word{n + 1}": [words[n] if n < len(words) else None for words in context.tokens] for n in range(3)},
        "cue_start": [any(first == 0 for first, _ in spans) for spans, _ in found],
        "cue_middle": [any(first > 0 and stop < size for first, stop in spans) for spans, size in found],
        "cue_end": [any(stop == size for _, stop in spans) for spans, size in found],
    }


EXTRACTOR = Group(
    "cues",
    "text",
    [
        *(Column(f"word{n}", f"Word {n} of the sentence, in lower case.", dtype="string") for n in (1, 2, 3)),
        *(
            Column(f"cue_{place}", f"One of Knott's cue phrases stands at its {place}.", dtype="bool")
            for place in ("start", "middle", "end")
        ),
    ],
    _measure,
)
