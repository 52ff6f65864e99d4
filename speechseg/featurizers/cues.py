"""Cue words (Lai et al., section 2.3): a sentence's first three words, and Knott's phrases."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import Any

from speechseg.featurizers.context import FeatureContext
from speechseg.featurizers.extractor import Column, FeatureExtractor, SentenceExtractor
from speechseg.lang.language import Language
from speechseg.text.tokens import tokens


@cache
def _phrases(language: Language) -> dict[str, list[tuple[str, ...]]]:
    """By first word, the longest first."""
    phrases = defaultdict(list)
    for phrase in sorted((tuple(tokens(text)) for text in language.cue_phrases), key=len, reverse=True):
        phrases[phrase[0]].append(phrase)
    return dict(phrases)


def _phrase_spans(words: list[str], phrases: dict[str, list[tuple[str, ...]]]) -> list[tuple[int, int]]:
    """The longest phrase wins, so that the "that" of "so that" is not found again."""
    spans, free_from = [], 0
    for first, word in enumerate(words):
        for phrase in phrases.get(word, ()):
            if first >= free_from and tuple(words[first : first + len(phrase)]) == phrase:
                free_from = first + len(phrase)
                spans.append((first, free_from))
    return spans


def _extract(context: FeatureContext) -> dict[str, Any]:
    phrases = _phrases(context.language)
    found = [(_phrase_spans(words, phrases), len(words)) for words in context.tokens]
    return {
        **{f"word{n + 1}": [words[n] if n < len(words) else None for words in context.tokens] for n in range(3)},
        "cue_start": [any(first == 0 for first, _ in spans) for spans, _ in found],
        "cue_middle": [any(first > 0 and stop < size for first, stop in spans) for spans, size in found],
        "cue_end": [any(stop == size for _, stop in spans) for spans, size in found],
    }


EXTRACTOR: SentenceExtractor = FeatureExtractor(
    "cues",
    [
        *(Column(f"word{n}", f"Word {n} of the sentence, in lower case.", dtype="string") for n in (1, 2, 3)),
        *(
            Column(f"cue_{place}", f"One of Knott's cue phrases stands at its {place}.", dtype="bool")
            for place in ("start", "middle", "end")
        ),
    ],
    _extract,
)
