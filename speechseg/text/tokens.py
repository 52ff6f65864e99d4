"""Words and tokens in any script, with or without spaces."""

from __future__ import annotations

from collections.abc import Iterable

import regex

from speechseg.core.transcript import Word

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
TOKEN = regex.compile(rf"[{UNSPACED}]\p{{M}}*|{_LETTER}+(?:'{_LETTER}+)*", regex.V1)
_FULL_WIDTH_MARKS = "。、，．？！：；「」『』（）《》〈〉【】"
_UNSPACED = regex.compile(f"[{UNSPACED}{_FULL_WIDTH_MARKS}]")
_OPENING = r"[\p{Ps}\p{Pi}]"
_WORD = regex.compile(
    rf"{_OPENING}*+(?:[{UNSPACED}]|[^{UNSPACED}{_FULL_WIDTH_MARKS}]++|.)?+[[^\p{{L}}\p{{N}}]--{_OPENING}]*+", regex.V1
)
# How many letters make a word as long as an English one, in scripts that do not show where words end.
_LETTERS_PER_WORD = (
    (regex.compile(r"\p{Han}"), 1.6),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}ー]"), 3.0),
    (regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"), 5.0),
)


def tokens(text: str) -> list[str]:
    """In lower case, without punctuation."""
    # Turkish "İ" becomes an "i" with a second dot.
    return TOKEN.findall(text.lower().replace("’", "'").replace("i\u0307", "i"))


def is_unspaced(character: str) -> bool:
    return not character.isascii() and bool(_UNSPACED.match(character))


def is_full_width_mark(character: str) -> bool:
    return character in _FULL_WIDTH_MARKS


def split_words(text: str) -> list[tuple[str, bool]]:
    """Each word, and whether white space or the text's end follows it."""
    if text.isascii() or not _UNSPACED.search(text):
        return [(word, True) for word in text.split()]
    runs = (list(filter(None, _WORD.findall(run))) if _UNSPACED.search(run) else [run] for run in text.split())
    return [(word, index == len(run)) for run in runs for index, word in enumerate(run, 1)]


def as_words(text: str) -> list[Word]:
    return [Word(word, space_after=space_after) for word, space_after in split_words(text)]


def count_words(words: Iterable[str]) -> int:
    """A length that means the same in every script, for the limits and priors on paragraphs."""
    return max(1, round(sum(1 if word.isascii() else _length(word) for word in words)))


def _length(word: str) -> float:
    return sum(len(script.findall(word)) / letters for script, letters in _LETTERS_PER_WORD) or 1
