"""How a written word is said, so that "1687" can meet an aligner's "sixteen eighty seven"."""

from __future__ import annotations

import re
import unicodedata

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
        words = _digit_by_digit(digits)
    elif piece["ending"] in ("st", "nd", "rd", "th"):
        words = _said(digits, "ordinal")
    else:
        is_year = len(piece["whole"]) == 4 and 1100 <= int(digits) < 2100
        words = _said(digits, "year" if is_year else "cardinal")
    if piece["decimals"]:
        words += ["point", *_digit_by_digit(piece["decimals"])]
    if minutes := piece["minutes"]:
        words += ["o'clock"] if minutes == "00" else ["oh", *_said(minutes)] if minutes < "10" else _said(minutes)
    if piece["ending"] in ("s", "'s"):
        words[-1] = re.sub("y$", "ie", words[-1]) + "s"
    return words


def _digit_by_digit(digits: str) -> list[str]:
    return [word for digit in digits for word in _said(digit)]


def _said(digits: str, form: str = "cardinal") -> list[str]:
    from num2words import num2words

    # Aligners write "one hundred one", and have no hyphens.
    return [word for word in re.findall("[a-z]+", num2words(int(digits), to=form)) if word != "and"]
