"""Wiki-727K and WikiSection. A section is a paragraph, and its heading is left out."""

from __future__ import annotations

import re
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import IO, Any

from speechseg.io.raw import FormatError, RawTranscript, Segment, text_of
from speechseg.io.readers.reader import Reader
from speechseg.io.text import decode, read_stream

_HEADING = re.compile(r"^[ \t]*========,\d+,.*$", re.MULTILINE)
_LEFT_OUT_LIST = re.compile(r"\*\*\*LIST\*\*\*\.?")
_ARCHIVE_SUFFIXES = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_ARCHIVE_FAULTS = (OSError, EOFError, tarfile.TarError, zlib.error)


def recognises_727k(text: str) -> bool:
    return bool(_HEADING.match(text.lstrip()))


def read_727k(text: str) -> list[RawTranscript]:
    return [
        RawTranscript(
            [Segment(section, opens_paragraph=True) for section in _HEADING.split(_LEFT_OUT_LIST.sub("", text))]
        )
    ]


def is_archive(path: Path) -> bool:
    """A tar file of Wiki-727K's articles."""
    if not path.name.lower().endswith(_ARCHIVE_SUFFIXES):
        return False
    try:
        return next((recognises_727k(file.read(200).decode(errors="replace")) for _, file in _members(path)), False)
    except _ARCHIVE_FAULTS:
        return False


def read_archive(path: Path) -> Iterator[RawTranscript]:
    """Nothing is unpacked to the disk."""
    try:
        for name, file in _members(path):
            content = read_stream(file, path)
            if recognises_727k(content[:200].decode(errors="replace")):
                yield replace(read_727k(decode(content).text)[0], id=name)
    except _ARCHIVE_FAULTS as error:
        raise FormatError("the archive is damaged or cut short", "Download it again.") from error


def _members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(path, "r|*") as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if member.isfile() and not name.startswith(".") and (file := archive.extractfile(member)):
                yield name, file


def recognises_sections(data: Any) -> bool:
    first = data[0] if isinstance(data, list) and data else data
    marks = first.get("annotations") if isinstance(first, dict) and "text" in first else None
    return isinstance(marks, list) and any(isinstance(mark, dict) and "sectionHeading" in mark for mark in marks)


def read_sections(data: Any) -> list[RawTranscript]:
    return [_article(record) for record in (data if isinstance(data, list) else [data])]


def _article(record: Any) -> RawTranscript:
    # The offsets are Java's, and count UTF-16 units.
    units = str(record["text"]).encode("utf-16-le", "surrogatepass")
    edges = sorted({0, len(units), *(max(0, 2 * int(mark["begin"])) for mark in record["annotations"])})
    sections = (units[first:stop].decode("utf-16-le", "replace") for first, stop in pairwise(edges))
    segments = [Segment(text_of(section), opens_paragraph=True) for section in sections]
    return RawTranscript(segments, id=text_of(record.get("title") or record.get("id")) or None)


WIKI727_READER = Reader("Wiki-727K", (), recognises_727k, read_727k)
SECTIONS_READER = Reader("WikiSection", (".json",), recognises_sections, read_sections, takes="json")
