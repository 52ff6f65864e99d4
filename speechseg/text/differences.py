"""Where two transcripts of one recording first differ."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Prefix

from speechseg.core.transcript import Word, join_words
from speechseg.text.matching import letters
from speechseg.text.stops import has_final_mark

FIRST_DIFFERENCE = "the first difference is"
"""It opens a warning that quotes words which were corrected or cut. No result may keep that one."""
_CORE = re.compile(r"\w(?:.*\w)?")
_WORDS_BEFORE, _WORDS_AFTER, _LONGEST_QUOTATION = 2, 3, 80


def is_punctuated(words: Sequence[Word]) -> bool:
    return any(has_final_mark(word.text) for word in words)


def first_difference(one: Sequence[Word], other: Sequence[Word], as_spoken: bool = False) -> tuple[str, str] | None:
    """The words round it in each. White space never counts; marks and capitals do, where both have them."""
    is_exact = not as_spoken and is_punctuated(one) == is_punctuated(other)
    spelt: Callable[[str], str] = str if is_exact else letters
    spellings = [[spelt(word.text) for word in words] for words in (one, other)]
    first, second = map("".join, spellings)
    if first == second:
        return None
    shared = Prefix.similarity(first, second)
    return _round(one, spellings[0], shared), _round(other, spellings[1], shared)


def are_spelt_alike(one: Sequence[Word], other: Sequence[Word]) -> bool:
    """Word for word, but for capitals and the marks round them. "any one" is not "anyone", nor is "1.5" "15"."""
    first, second = ([core[0] for word in words if (core := _CORE.search(word.text.lower()))] for words in (one, other))
    return first == second


def _round(words: Sequence[Word], spellings: Sequence[str], offset: int) -> str:
    at = 0
    while at < len(words) and (offset := offset - len(spellings[at])) >= 0:
        at += 1
    return join_words(words[max(0, at - _WORDS_BEFORE) : at + _WORDS_AFTER])[:_LONGEST_QUOTATION]
