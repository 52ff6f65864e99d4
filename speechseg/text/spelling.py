"""How a written word is said, so that "1687" can meet an aligner's "sixteen eighty seven"."""

from __future__ import annotations

import re
import unicodedata

_SMALL = [
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
]
_TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALES = [(10**12, "trillion"), (10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred")]
_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth"},
}
_SAID_AS = {"%": "percent", "&": "and", "+": "plus", "=": "equals", "mr": "mister", "dr": "doctor", "vs": "versus"}
_CURRENCIES = {"$": "dollars", "£": "pounds", "€": "euros"}
_PIECE = re.compile(
    r"(?P<whole>[0-9]+(?:,[0-9]{3})*)(?:\.(?P<decimals>[0-9]+)|:(?P<minutes>[0-5][0-9])\b)?"
    r"(?P<ending>(?:st|nd|rd|th|'?s)\b)?"
    r"|(?P<letters>[^\W0-9_]+(?:'[^\W0-9_]+)*|[%&+=])"
)


def spoken_forms(word: str) -> list[str]:
    """Lower-case words without accents; none for lone punctuation."""
    if word.isascii() and word.isalpha():
        return [_SAID_AS.get(word.lower(), word.lower())]
    decomposed = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    plain = "".join(character for character in decomposed if not unicodedata.combining(character))
    forms: list[str] = []
    for piece in _PIECE.finditer(plain):
        forms += [_SAID_AS.get(piece["letters"], piece["letters"])] if piece["letters"] else _numeral(piece)
    if forms and plain[0] in _CURRENCIES:
        forms.append(_CURRENCIES[plain[0]])
    return forms


def _numeral(piece: re.Match[str]) -> list[str]:
    digits = piece["whole"].replace(",", "")
    if len(digits) > 15 or (digits.startswith("0") and len(digits) > 1):
        words = [_SMALL[int(digit)] for digit in digits]
    elif len(piece["whole"]) == 4 and (1100 <= int(digits) < 2000 or 2010 <= int(digits) < 2100):
        words = _cardinal(int(digits[:2])) + _after_hundreds(int(digits[2:]), "hundred")
    else:
        words = _cardinal(int(digits))
    if piece["decimals"]:
        words += ["point", *(_SMALL[int(digit)] for digit in piece["decimals"])]
    if piece["minutes"]:
        words += _after_hundreds(int(piece["minutes"]), "o'clock")
    if piece["ending"]:
        stem = re.sub("y$", "ie", words[-1])
        plural = piece["ending"] in ("s", "'s")
        words[-1] = stem + "s" if plural else _ORDINALS.get(words[-1], stem + "th")
    return words


def _after_hundreds(value: int, for_zero: str) -> list[str]:
    if value == 0:
        return [for_zero]
    return ["oh", _SMALL[value]] if value < 10 else _cardinal(value)


def _cardinal(value: int) -> list[str]:
    if value < 20:
        return [_SMALL[value]]
    for scale, name in _SCALES:
        if value >= scale:
            return [*_cardinal(value // scale), name, *(_cardinal(value % scale) if value % scale else [])]
    return [_TENS[value // 10], *([_SMALL[value % 10]] if value % 10 else [])]
