"""Refusing a transcript that is past a limit while it is still bytes, since parsing it would take minutes.

The counts here are rough and low. A transcript that passes is measured exactly once it is read.
"""

from __future__ import annotations

import codecs
import re
import string
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from speechseg.core import limits
from speechseg.io.encoding import detect_encoding

BLOCK = 2**20
# A million words take more than this.
_SMALL = 2 * BLOCK - 2
_IN_MEMORY = 64 * BLOCK
_SPACES = string.whitespace.encode()
_AS_LETTERS = bytes(ord(" ") if byte in _SPACES else ord("a") for byte in range(256))
_NO_LETTERS = bytes(byte for byte in range(128) if byte not in _SPACES + string.ascii_letters.encode())
# The first bytes of Chinese characters in UTF-8, each of which is a word.
_NOT_UNSPACED = bytes(byte for byte in range(256) if not 0xE4 <= byte <= 0xE9)
_WORD_KEYS = (b'"word"', b'"text"', b'"utf8"', b'"body"', b'"pronunciation"')
# What follows these repeats the words, or lists phones.
_REPEATS = (b'"word_segments"', b'"utterances"', b'phones"')
_MAX_COPIES_IN_JSON = 4
_JSON_CLASSES = bytes(ord("a") if byte > 127 or chr(byte).isalpha() else byte for byte in range(256))


def _tokens(block: bytes, passed: bytes = b"") -> int:
    unspaced = 0 if block.isascii() else len(block.translate(None, _NOT_UNSPACED))
    return max(block.translate(_AS_LETTERS, passed).count(b" a"), unspaced)


def _json_counts(block: bytes) -> dict[bytes, int]:
    # Only within a string does a space stand between two letters.
    in_strings = block.translate(_JSON_CLASSES).count(b"a a")
    return {b"": in_strings // _MAX_COPIES_IN_JSON, **{key: block.count(key) for key in _WORD_KEYS}}


class _Kind(NamedTuple):
    counts: Callable[[bytes], dict[bytes, int]]
    """By each way of counting a block's words."""
    time: re.Pattern[bytes] | None = None
    """Finds a time, in seconds or in hours."""
    repeats: tuple[bytes, ...] = ()


def _kind(opening: bytes) -> _Kind:
    if re.match(rb'(?:\xef\xbb\xbf)?[\s\[]*+\{\s*+"', opening):
        # AssemblyAI's milliseconds are whole numbers.
        in_seconds = re.search(rb'"(?:start|end)": ?\d+\.\d*[1-9]', opening) and b'"text"' in opening
        time = re.compile(rb'"end": ?(?P<seconds>\d{1,9})\.') if in_seconds or b'"word"' in opening else None
        return _Kind(_json_counts, time, _REPEATS)
    if b"TextGrid" in opening[:200]:
        time = re.compile(rb"(?m)^(?: *xmax = )?(?P<seconds>\d{1,9})\.\d* *\r?$")
        return _Kind(lambda block: {b"": block.count(b'"') // 2 - block.count(b'""')}, time, _REPEATS)
    if len(re.findall(rb"(?m)^\S+ \S+ [\d.]+ [\d.]+ \S", opening)) > opening.count(b"\n") / 2 > 5:
        time = re.compile(rb"(?m)^\S+ \S+ (?P<seconds>\d{1,9})\.\d* \d")
        return _Kind(lambda block: {b"": block.count(b"\n")}, time)
    if len(re.findall(rb"\d:\d\d|\d\t\d|\d,\d+,", opening)) > 20:
        time = re.compile(rb"--> (?P<hours>\d{1,6}):\d\d:\d\d")
        # Rolling and highlighted captions show each word many times, and mark it once.
        if marks := [mark for mark in (b"<c>", b"<u>", b"<font") if mark in opening]:
            return _Kind(lambda block: {b"": block.count(marks[0])}, time)
        return _Kind(lambda block: {b"": _tokens(block, _NO_LETTERS)}, time)
    return _Kind(lambda block: {b"": _tokens(block)})


def joined(blocks: Iterable[bytes], subject: object) -> bytes:
    """The blocks as one, unless they are past a limit. Until that is known, they take little memory."""
    rest = iter(blocks)
    opening = b""
    for block in rest:
        opening += block
        limits.check_size(subject, len(opening))
        if len(opening) > _SMALL:
            break
    else:
        return opening
    with tempfile.SpooledTemporaryFile(_IN_MEMORY) as store:
        for block in _checked(opening, rest, subject):
            store.write(block)
        store.seek(0)
        return store.read()


def check_text(text: str, subject: object) -> None:
    """Of prose in memory."""
    count = 0
    for first in range(0, len(text) if len(text) > limits.MAX_WORDS else 0, BLOCK):
        count += _tokens(text[first : first + BLOCK].encode(errors="replace"))
        limits.check_words(subject, count)


def _checked(opening: bytes, rest: Iterator[bytes], subject: object) -> Iterator[bytes]:
    encoding = detect_encoding(opening[:20_000])
    is_utf8 = not encoding or encoding.lower().startswith(("utf-8", "ascii"))
    decoder = codecs.getincrementaldecoder(encoding or "utf-8")("replace")
    kind, size, is_counting = None, 0, encoding is not None
    counts: Counter[bytes] = Counter()
    for block in chain([opening], rest):
        size += len(block)
        limits.check_size(subject, size)
        if is_counting:
            text = block if is_utf8 else decoder.decode(block).encode(errors="replace")
            kind = kind or _kind(text[:20_000])
            if counts and (repeat := next((mark for mark in kind.repeats if mark in text), None)):
                text, is_counting = text.partition(repeat)[0], False
            counts.update(kind.counts(text))
            limits.check_words(subject, max(counts.values()))
            if kind.time and (time := kind.time.search(text[-2000:].partition(b"\n")[2] or text[-2000:])):
                limits.check_duration(subject, int(time[1]) * (3600 if time.lastgroup == "hours" else 1))
        yield block
