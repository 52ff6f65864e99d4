"""The phrases of a chapter that could be its title."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from speechseg.core.arrays import Flags, Floats, Integers
from speechseg.models.chapters.wording import Wording
from speechseg.text.tokens import is_unspaced

_MAX_WORDS = 6
_MAX_CHARACTERS = 10
_MAX_EXTENDED_SHARE = 0.45
# The function words that may stand inside a title. In other languages any short one may.
_CONNECTORS = {
    "en": frozenset("a about an and as at between by for from in into of on or the to with".split()),  # noqa: SIM905
    "ja": frozenset("のと"),
    "zh": frozenset("的和與与"),
}
_MAX_CONNECTOR_LETTERS = 3


class Phrases(NamedTuple):
    """An element a phrase, at its first use. Places count from the chapter's first word."""

    starts: Integers
    sizes: Integers
    repetition: Floats
    """The log of its uses, and how many of them have the same word before, and the same word after."""


def find_phrases(wording: Wording, chapter: slice) -> Phrases:
    """The runs, within a clause, from one content word to another."""
    terms, is_content = wording.terms[chapter], wording.is_content[chapter]
    is_character, clauses = wording.is_character[chapter], np.cumsum(wording.opens_clause[chapter])
    longest = _MAX_CHARACTERS if is_character.any() else _MAX_WORDS
    joins_next = np.append(is_content[1:] & is_content[:-1] & (np.diff(clauses) == 0), False)
    forms, language = wording.forms[chapter], wording.language
    breakers = np.cumsum(~is_content & [not _is_connector(form, language) for form in forms])
    names = np.cumsum(np.append(0, is_content & [_is_name_or_word(form) for form in forms]))
    found = []
    runs = np.unique(terms, return_inverse=True)[1]
    for size in range(1, min(longest, len(terms)) + 1):
        longer = np.unique(runs[:-1] * (terms.max() + 1) + terms[size:], return_inverse=True)[1]
        uses, longer_uses = np.bincount(runs)[runs], np.bincount(longer)[longer]
        extended = (np.column_stack([np.append(1, longer_uses), np.append(longer_uses, 1)]) - 1) / uses[:, None]
        firsts, lasts = slice(len(runs)), slice(size - 1, None)
        fits: Flags = is_content[firsts] & is_content[lasts] & (clauses[firsts] == clauses[lasts])
        fits &= (breakers[firsts] == breakers[lasts]) & (names[size:] > names[:-size])
        # Without spaces, a word shows as a run that stands alone, or that recurs among varied neighbours.
        stands_alone = ~np.roll(joins_next, 1)[firsts] & ~joins_next[lasts]
        recurs = (uses > 1) & (extended.max(axis=1) < _MAX_EXTENDED_SHARE)
        fits &= np.where(
            is_character[firsts] | is_character[lasts], (stands_alone | recurs) & (size > 1), size <= _MAX_WORDS
        )
        starts = np.flatnonzero(fits)[np.unique(runs[fits], return_index=True)[1]]
        found.append((starts, np.full(len(starts), size), np.column_stack([np.log(uses), extended])[starts]))
        runs = longer
    return Phrases(*map(np.concatenate, zip(*found, strict=True)))


def _is_connector(function_word: str, language: str) -> bool:
    if language in _CONNECTORS:
        return function_word in _CONNECTORS[language]
    return len(function_word) <= _MAX_CONNECTOR_LETTERS


def _is_name_or_word(form: str) -> bool:
    """A number or a lone letter is no title."""
    return any(map(str.isalpha, form)) and (len(form) > 1 or is_unspaced(form))
