"""Recognising a transcript by its content, and reading it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from speechseg.core import limits
from speechseg.errors import SpeechsegError
from speechseg.io.raw import FormatError, RawTranscript
from speechseg.io.readers import (
    assemblyai,
    aws,
    captions,
    chunks,
    corpus,
    deepgram,
    gentle,
    native,
    nist,
    plain,
    ted,
    textgrid,
    vosk,
    whisper,
    whisper_cpp,
    wikipedia,
    youtube,
)
from speechseg.io.text import decode, opened, parse_json, read_text


@dataclass(frozen=True)
class _Format:
    name: str
    recognises: Callable[[Any], bool]
    read: Callable[[Any], list[RawTranscript]]


_TEXT_FORMATS = {
    ".textgrid": _Format("TextGrid", textgrid.recognises, textgrid.read),
    ".vtt": _Format("WebVTT", captions.recognises, captions.read),
    ".srt": _Format("SRT", captions.recognises, captions.read),
    ".ctm": _Format("CTM", nist.recognises_ctm, nist.read_ctm),
    ".stm": _Format("STM", nist.recognises_stm, nist.read_stm),
    ".wiki727": _Format("Wiki-727K", wikipedia.recognises_727k, wikipedia.read_727k),
}
_JSON_FORMATS = [
    _Format("speechseg", native.recognises, native.read),
    _Format("TED", ted.recognises, ted.read),
    _Format("WikiSection", wikipedia.recognises_sections, wikipedia.read_sections),
    _Format("whisper.cpp", whisper_cpp.recognises, whisper_cpp.read),
    _Format("transformers", chunks.recognises, chunks.read),
    _Format("AWS Transcribe", aws.recognises, aws.read),
    _Format("Deepgram", deepgram.recognises, deepgram.read),
    _Format("Gentle", gentle.recognises, gentle.read),
    _Format("AssemblyAI", assemblyai.recognises, assemblyai.read),
    _Format("YouTube json3", youtube.recognises_json3, youtube.read_json3),
    _Format("Whisper", whisper.recognises, whisper.read),
    _Format("youtube-transcript-api", youtube.recognises_api, youtube.read_api),
    _Format("Vosk", vosk.recognises, vosk.read),
]
_JSON_OPENING = re.compile(r'\s*+(?:\[\s*+)*+\{\s*+["}]')
_MARKUP_OPENING = re.compile(r"\s*+(?:%PDF-|\{\\rtf|<\?xml|<!doctype|<html|<tt\b|\[Script Info\])", re.IGNORECASE)
_WRONG_SHAPE = (KeyError, IndexError, TypeError, AttributeError, ValueError)


def is_corpus(path: Path) -> bool:
    """A document a line, or an archive of them. Vosk's results come as JSON lines too, but are one recording."""
    if wikipedia.is_archive(path):
        return True
    if not path.name.lower().endswith((".jsonl", ".jsonl.gz")):
        return False
    try:
        with opened(path) as stream:
            opening = stream.read(4096).lstrip().partition(b"\n")[0]
    except SpeechsegError:
        return True  # Reading it will give the reason.
    return b'"paragraphs"' in opening and b"\r{" not in opening and not opening.startswith(b"[")


def looks_timed(text: str) -> bool:
    return any(known.recognises(text) for known in _TEXT_FORMATS.values())


def read_file(path: Path, keep_marks: bool = True) -> Iterator[RawTranscript]:
    """The recordings in a file. `keep_marks` concerns the corpus layout alone."""
    try:
        if wikipedia.is_archive(path):
            yield from wikipedia.read_archive(path)
        elif is_corpus(path):
            yield from _read_corpus(path, keep_marks)
        else:
            yield from read_content(read_text(path), path.suffix.lower(), keep_marks)
    except FormatError as error:
        raise SpeechsegError(path, error.cause, error.cure) from error


def read_content(text: str, suffix: str = "", keep_marks: bool = True) -> list[RawTranscript]:
    if not text.strip():
        raise FormatError("the file is empty", "Check that the program that made it ran to its end.")
    if _JSON_OPENING.match(text) or (suffix.startswith(".json") and text.lstrip()[0] in "[{"):
        return _read_json(parse_json(text), keep_marks)
    # The name only breaks ties: a line can fit both CTM and STM.
    for _, known in sorted(_TEXT_FORMATS.items(), key=lambda entry: entry[0] != suffix):
        if known.recognises(text):
            return known.read(text)
    if _MARKUP_OPENING.match(text):
        raise FormatError("it is a document or markup, not a transcript", "Save it as plain text, SRT or WebVTT.")
    if suffix in _TEXT_FORMATS or suffix.startswith(".json"):
        name = _TEXT_FORMATS[suffix].name if suffix in _TEXT_FORMATS else "JSON"
        raise FormatError(
            f"it is named as {name}, but is not", "Export it again or, if it is plain text, name it .txt."
        )
    return plain.read(text)


def _read_json(data: Any, keep_marks: bool) -> list[RawTranscript]:
    formats = [_Format("corpus", corpus.recognises, partial(corpus.read, keep_marks=keep_marks)), *_JSON_FORMATS]
    name = "transcript"
    try:
        for known in formats if isinstance(data, list | dict) else ():
            if known.recognises(data):
                name = known.name
                return known.read(data)
    except _WRONG_SHAPE as error:
        fault = f"an entry lacks {error}" if isinstance(error, KeyError) else "an entry has the wrong shape"
        raise FormatError(f"it looks like {name} JSON, but {fault}") from error
    raise FormatError(
        "its JSON is in no layout that speechseg knows",
        f"Give the output of one of: {', '.join(known.name for known in _JSON_FORMATS)}.",
    )


def _read_corpus(path: Path, keep_marks: bool) -> Iterator[RawTranscript]:
    """A line at a time, so that the size limit is a document's and not the corpus's."""
    with opened(path) as stream:
        for line_number, line in enumerate(iter(partial(stream.readline, limits.MAX_TRANSCRIPT_BYTES + 1), b""), 1):
            limits.check_size(path, len(line))
            try:
                yield from _read_json(parse_json(decode(line)), keep_marks) if line.strip() else ()
            except FormatError as error:
                cause = re.sub(r"line \d+, ", "", error.cause)
                raise FormatError(f"line {line_number}: {cause}", error.cure) from error
