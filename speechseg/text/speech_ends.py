"""What pauses, spaces and the ends of segments say of where marks belong, for a tagger that learnt from words alone."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from speechseg.core.arrays import Flags, Floats
from speechseg.core.layers import Sentences
from speechseg.lang.language import Language
from speechseg.text.tokens import count_words, is_unspaced

# What each adds to the logit of an end.
_SEGMENT_END, _WITHIN_SEGMENT, _SPACE, _LONG_PAUSE = 2.0, -1.0, 1.0, 4.0
# The same for a comma.
_COMMA_AT_SPACE, _COMMA_WITHOUT_SPACE = 4.0, -1.5
_SHORT_SECONDS, _LONG_SECONDS = 0.15, 1.0
_MIN_WORDS_PER_SEGMENT = 2.5
_FEW_MARKED = 0.25
_MAX_CHARACTERS_PER_CLAUSE = 40


def end_evidence(sentences: Sentences, language: Language) -> Floats:
    """For the gap after each spoken word."""
    times = sentences.timeline
    pauses = np.nan_to_num(times.pauses) * np.where(times.measured, 1.0, 0.5)
    evidence = np.interp(pauses, [_SHORT_SECONDS, _LONG_SECONDS], [0.0, _LONG_PAUSE])
    ends, is_spaced = _segment_ends(sentences, language), _clause_spaces(sentences)
    return np.asarray(evidence + np.select([ends, is_spaced], [_SEGMENT_END, _SPACE], _WITHIN_SEGMENT * ends.any()))


def comma_evidence(sentences: Sentences, language: Language) -> Floats:
    """For the gap after each spoken word. Where spaces usually part the clauses, a gap without one tells too."""
    is_spaced = _clause_spaces(sentences)
    is_usual = is_spaced.mean() * _MAX_CHARACTERS_PER_CLAUSE > 1
    others = np.where(_segment_ends(sentences, language), 0.0, _COMMA_WITHOUT_SPACE * is_usual)
    return np.where(is_spaced, _COMMA_AT_SPACE, others)


def has_bare_segments(sentences: Sentences, language: Language) -> bool:
    """Whether the recogniser ends its segments without any mark, though it may write one here and there."""
    last_words = [sentences.spoken[at].text for at in np.flatnonzero(_segment_ends(sentences, language))]
    return sum(not text[-1].isalnum() for text in last_words) < _FEW_MARKED * len(last_words)


def _clause_spaces(sentences: Sentences) -> Flags:
    """Amid Chinese or Japanese, a recogniser writes a space in place of a mark."""
    spaces = (
        word.space_after and is_unspaced(word.text[-1]) and is_unspaced(following.text[0])
        for word, following in pairwise(sentences.spoken)
    )
    is_spaced: Flags = np.array([*spaces, False])
    # One that puts spaces between all words means nothing by them.
    return is_spaced & bool(is_spaced.mean() < _FEW_MARKED)


def _segment_ends(sentences: Sentences, language: Language) -> Flags:
    words = sentences.spoken
    ends: Flags = np.array([*(word.start is not None for word in words[1:]), False])
    if not language.segments_end_clauses:
        return np.zeros_like(ends)
    # Times of single words are no segments.
    return ends & bool(count_words(word.text for word in words) >= _MIN_WORDS_PER_SEGMENT * ends.sum())
