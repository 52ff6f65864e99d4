"""From a file's bytes to text and JSON, within the limits."""

from __future__ import annotations

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np

from speechseg.core import limits
from speechseg.errors import SpeechsegError, unreadable
from speechseg.io.raw import CONTROL_CODES, FormatError

_USUAL_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "mac_roman", "cp1250", "cp1251"),
    *("cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949"),
]
_BINARY = re.compile(r"[\x00-\x08\x0e-\x1a]")
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_SPACE = re.compile(r"\s*")


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """The file's bytes, unpacked if it is gzip."""
    try:
        with path.open("rb") as stream:
            packed = stream.peek(2)[:2] == b"\x1f\x8b"
            yield cast(BinaryIO, gzip.GzipFile(fileobj=stream)) if packed else stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SpeechsegError(path, "its gzip packing is damaged or cut short", "Fetch or pack it again.") from error
    except OSError as error:
        raise unreadable(path, error) from error


def read_text(path: Path) -> str:
    with opened(path) as stream:
        limits.check_size(path, path.stat().st_size)
        data = stream.read(limits.MAX_TRANSCRIPT_BYTES + 1)
    limits.check_size(path, len(data))
    return decode(data)


def decode(data: bytes) -> str:
    """Text with Unix line ends."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        text: str | None = data.decode()
    except UnicodeDecodeError:
        # whisper.cpp cuts characters in two between tokens; its reader joins the bytes again.
        cut = b'"transcription"' in data and b'"tokens"' in data
        text = data.decode(errors="surrogateescape") if cut else None
    # UTF-16 without its mark passes for UTF-8, but is half NULs.
    if text is None or text.rstrip("\x00").count("\x00") > len(text) // 10:
        text = _guess_text(data)
    text = text.rstrip("\x00")
    if _BINARY.subn("", text)[1] > 4 + len(text) // 20:
        raise _not_text()
    return CONTROL_CODES.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def _guess_text(data: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_USUAL_ENCODINGS)
    best = matches.best()
    if best is None:
        raise _not_text()
    # One "é" in English cannot tell the code pages apart, and Windows-1252 is by far the likeliest.
    western = [match for match in matches if "cp1252" in match.could_be_from_charset and match.chaos <= best.chaos]
    return str(western[0] if western else best)


def _not_text() -> FormatError:
    return FormatError("it is not text in any usual encoding", "Save the transcript as UTF-8 text.")


def parse_json(text: str) -> Any:
    """One JSON value, or a list of them where several follow one another."""
    outside_strings = np.frombuffer(_JSON_STRING.sub("", text).encode(errors="replace"), np.uint8) | 0x20
    brackets = outside_strings[(outside_strings == ord("{")) | (outside_strings == ord("}"))]
    if np.cumsum(np.where(brackets == ord("{"), 1, -1)).max(initial=0) > limits.MAX_JSON_DEPTH:
        raise FormatError(
            f"its JSON is nested past the limit of {limits.MAX_JSON_DEPTH} levels", "Check that it is a transcript."
        )
    decoder = json.JSONDecoder(strict=False)
    values, position = [], 0
    try:
        while (position := _after_space(text, position)) < len(text):
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"its JSON is damaged or cut short at line {error.lineno}, column {error.colno} ({error.msg})"
        ) from error
    except ValueError as error:
        raise FormatError("its JSON holds a number of absurd length") from error
    return values[0] if len(values) == 1 else values


def _after_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position
