"""Mending the capital and the marks round words that are left out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeAlias

import regex

from speechseg.lang.language import Language
from speechseg.text.disfluencies import runs
from speechseg.text.nonspeech import has_letters
from speechseg.text.punctuation import capitalised
from speechseg.text.tokens import tokens

CommaJudge: TypeAlias = Callable[[Sequence[str], int], bool]
"""Given words and the place of one, whether a comma belongs after it."""
_OPENING = regex.compile(r"[\p{Ps}\p{Pi}\"¿¡]*")
_CLOSING = regex.compile(r"[\p{Pe}\p{Pf}\"]")
_FINAL = regex.compile(r"\p{Sentence_Terminal}+|…")
_TRAILING = regex.compile(r"\W*$")
_COMMAS = ",，、،"
_CONTEXT = 8


def without(
    words: Sequence[str], cuts: Sequence[bool], offsets: Sequence[int], language: Language, judge: CommaJudge | None
) -> list[str]:
    """Each word's text, and "" for those that are cut. Sentences start at `offsets`."""
    starts, cuts = {*offsets, len(words)}, list(cuts)
    for place in range(1, len(words)):
        # A dash that stands by itself showed where the cut words broke off.
        cuts[place] |= cuts[place - 1] and not words[place].strip("-–—.…,") and place not in starts
    texts = ["" if cut else word for word, cut in zip(words, cuts, strict=True)]
    for run in runs(cuts):
        cut, before, after = words[run.start : run.stop], run.start - 1, run.stop
        inner_starts = [place for place in (*run, after) if place in starts]
        opening = "".join(match[0] for word in cut if (match := _OPENING.match(word)))
        closing = "".join(mark for word in cut for mark in _CLOSING.findall(_trailing(word)))
        pairs = min(len(opening), len(closing))
        opening, closing = opening[pairs:], closing[pairs:]

        if before >= 0:
            if inner_starts and inner_starts[0] > run.start:
                final = _FINAL.search(_trailing(words[inner_starts[0] - 1]))
                texts[before] = texts[before].rstrip(_COMMAS) + final[0] if final else texts[before]
            elif not inner_starts and judge and _is_set_off(words[before], cut, words[after]):
                left, right = (list(filter(None, part)) for part in _around(texts, run))
                if has_letters(texts[before]) and not judge([*left, *right], len(left) - 1):
                    texts[before] = texts[before].rstrip(_COMMAS)
            texts[before] += closing
        if after < len(words):
            opener = words[inner_starts[-1]] if inner_starts else cut[0] if opening else ""
            texts[after] = opening + (capitalised(texts[after], language) if _has_capital(opener) else texts[after])
    return texts


def _around(texts: Sequence[str], run: range) -> tuple[Sequence[str], Sequence[str]]:
    return texts[max(0, run.start - _CONTEXT) : run.start], texts[run.stop : run.stop + _CONTEXT]


def _is_set_off(before: str, cut: Sequence[str], after: str) -> bool:
    """Whether the comma before may be there for the cut words alone. That before a stutter is the sentence's own."""
    return before[-1] in _COMMAS and cut[-1][-1] in _COMMAS and tokens(cut[0])[:1] != tokens(after)[:1]


def _trailing(word: str) -> str:
    return match[0] if (match := _TRAILING.search(word)) else ""


def _has_capital(word: str) -> bool:
    return next(filter(str.isalpha, word), "").isupper()
