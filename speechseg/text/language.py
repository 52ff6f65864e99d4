"""The language of a recording's words."""

from __future__ import annotations

from collections.abc import Sequence

from speechseg.core.transcript import Word, join_words
from speechseg.lang import detect_language, get_language
from speechseg.lang.language import Language

_SAMPLES, _SAMPLE_WORDS = 20, 100


def language_of(words: Sequence[Word], given: str | None = None) -> Language:
    """Detected from all through the recording, as a greeting may be in another language."""
    if given:
        return get_language(given)
    starts = range(0, len(words), max(_SAMPLE_WORDS, len(words) // _SAMPLES))
    return detect_language(" ".join(join_words(words[first : first + _SAMPLE_WORDS]) for first in starts))
