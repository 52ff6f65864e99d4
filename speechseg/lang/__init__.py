"""The languages, by code. One that is not listed here gets the defaults."""

from __future__ import annotations

import re
from functools import cache

import pycld2
import regex

from speechseg.errors import SpeechsegError, suggestion
from speechseg.lang.english import ENGLISH
from speechseg.lang.language import Language
from speechseg.lang.others import OTHERS

LANGUAGES = {language.code: language for language in (ENGLISH, *OTHERS)}
_CURRENT_CODES = {"iw": "he", "jw": "jv", "nb": "no"}
_NOT_TEXT = regex.compile(r"\p{C}")
# On less, the detector takes a list of names for Latin or Scots.
_MIN_BYTES_TO_DETECT = 60


def _base_code(tag: str) -> str:
    code = re.split("[-_]", tag.strip().lower())[0]
    return _CURRENT_CODES.get(code, code)


@cache
def _names() -> dict[str, str]:
    names = {_base_code(code): name.replace("_", " ").title() for name, code in reversed(pycld2.LANGUAGES)}
    return {code: name for code, name in names.items() if code != "xx"} | {"zh": "Chinese"}


def get_language(tag: str) -> Language:
    """By a code such as `de` or `pt-BR`, or by its English name."""
    codes = {name.lower(): code for code, name in _names().items()}
    code = _base_code(tag) if _base_code(tag) in _names() else codes.get(tag.strip().lower())
    if code is None:
        cure = suggestion(tag.lower(), codes, "Give a code such as en, de or zh.")
        raise SpeechsegError(f"language '{tag}'", "there is no such language", cure)
    return LANGUAGES.get(code) or Language(code, _names()[code])


def detect_language(text: str) -> Language:
    """English, where the text is too short or too odd to tell."""
    _, size, ((_, code, _, _), *_) = pycld2.detect(_NOT_TEXT.sub(" ", text), isPlainText=True)
    if _base_code(code) not in _names() or (size < _MIN_BYTES_TO_DETECT and text.isascii()):
        return ENGLISH
    return get_language(code)
