"""Telling the markup in captions from text that only looks like it, such as `Box<S>` or `C:\\Notes`."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass
from html.entities import html5

_KNOWN_TAGS = frozenset("b i u s c v em strong font lang ruby span p div sub sup mark".split())  # noqa: SIM905
_TAG = re.compile(r"<(/?)([A-Za-z]\w{0,30})([.\s/][^<>]{0,200})?>")
_CLOSING_TAG = re.compile(r"</([A-Za-z]\w{0,30})[^<>]{0,30}>")
_RUBY_TEXT = re.compile(r"<r[tp]\b[^<>]{0,60}>[^<]{0,200}(?:</r[tp]>)?")
_LINE_BREAK = re.compile(r"<br\s?/?>", re.IGNORECASE)
# What conversion from SubStation Alpha leaves behind.
_CODE = r"[a-z]{1,5}-?[\d.]+|[a-z]{1,5}\([^(){}]{0,80}\)|\d?[a-z]{1,5}&H\w+&?|fn[^\\{}]{1,60}|[ibusr]"
_OVERRIDE = re.compile(rf"\{{(?:\\(?:{_CODE}))+\}}")
_ESCAPE = re.compile(r"(?<![\\:])\\(?:N|h(?![a-z]))")
_ESCAPE_BETWEEN_CLAUSES = re.compile(r"[.,?!]\\N[A-Z-]")
_ENTITY = re.compile(r"&(?:#\w{1,7}|\w{2,8});")
WORD_JOINER = "\u2060"
DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
SPECIAL_TOKEN = r"<\|[^<>|\s]{1,40}\|>|\[_(?!SOLM)[A-Z]+_?\w{0,6}\]"
"""What a recogniser's decoder writes beside the words."""
_FRAMING_TOKEN = re.compile(rf"{SPECIAL_TOKEN}|^\s*<(?:end|fin|/?s|eps|sil|blank)>$")


@dataclass(frozen=True)
class Markup:
    """What one file uses as markup."""

    is_vtt: bool
    closed_tags: frozenset[str]
    has_escapes: bool

    @classmethod
    def of(cls, text: str, is_vtt: bool = False) -> Markup:
        has_escapes = bool(_OVERRIDE.search(text) or _ESCAPE_BETWEEN_CLAUSES.search(text))
        return cls(is_vtt, frozenset(map(str.lower, _CLOSING_TAG.findall(text))), has_escapes)

    def strip(self, text: str) -> str:
        if "<" in text:
            text = _TAG.sub(self._unless_tag, _RUBY_TEXT.sub("", _LINE_BREAK.sub(" ", text)))
        if self.has_escapes:
            text = _OVERRIDE.sub("", text)
            text = _ESCAPE.sub(" ", text) if ":\\" not in text else text
        # The SRT writer puts it inside what would look like markup.
        return unescaped(text).replace(WORD_JOINER, "")

    def _unless_tag(self, match: re.Match[str]) -> str:
        is_closing, name, attributes = match[1], match[2], match[3] or ""
        before = match.string[max(0, match.start() - 1) : match.start()]
        is_known, is_closed = name.lower() in _KNOWN_TAGS, name.lower() in self.closed_tags
        if is_closing:
            is_tag = is_known or self.is_vtt
        elif before.isalnum() and not (is_closed and name.islower()):
            # A type's argument or an inequality. Recognisers do not escape them, even in WebVTT.
            is_tag = False
        elif self.is_vtt:
            is_tag = is_known or is_closed or not attributes.startswith(" ") or "=" in attributes
        else:
            is_tag = is_known and (is_closed or "=" in attributes or (not before and name.islower()))
        return "" if is_tag else match[0]


def without_framing_tokens(text: str) -> str:
    """One token inside a sentence is being talked about."""
    found = list(_FRAMING_TOKEN.finditer(text)) if "<" in text or "[_" in text else []
    frames = any(not text[: one.start()].strip() or not text[one.end() :].strip() for one in found[:1] + found[-1:])
    return _FRAMING_TOKEN.sub("", text) if frames else text


def unescaped(text: str) -> str:
    """Whole entities alone: html.unescape would turn "R&D&copy" into a symbol."""

    def character(entity: re.Match[str]) -> str:
        is_entity = entity[0][1] == "#" or entity[0][1:] in html5
        return html.unescape(entity[0]).strip(DIRECTION_MARKS) if is_entity else entity[0]

    return _ENTITY.sub(character, text)
