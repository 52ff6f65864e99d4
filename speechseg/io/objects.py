"""Documents from what a Python program holds: a recogniser's result, its segments, words, or a string."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from enum import Enum
from typing import Any

import numpy as np

from speechseg.core.document import Document
from speechseg.core.transcript import Paragraph, Sentence, Transcript, Word
from speechseg.errors import SpeechsegError
from speechseg.io.loading import as_documents
from speechseg.io.oversize import check_text
from speechseg.io.raw import RawTranscript, Segment, naming, number, text_of
from speechseg.io.readers import field_names, native, plain
from speechseg.io.reading import looks_like_json, read_json, timed_format
from speechseg.io.text import clean_text

_MAX_DEPTH = 30
_NAME = "transcript"


def documents_from_text(text: str) -> list[Document]:
    if not isinstance(text, str):
        raise SpeechsegError("text", f"it is a {type(text).__name__}", "Pass a string, or pass this as the source.")
    check_text(text, "text")
    if not (text := clean_text(text)).strip():
        raise SpeechsegError("text", "it is empty", "Pass some words.")
    documents = as_documents(plain.read(text), "text", "text")
    if kind := "JSON" if looks_like_json(text) else timed_format(text):
        cure = "pass json.loads(text) as the source" if kind == "JSON" else "pass its file as the source"
        return [documents[0].with_warnings(f"it looks like {kind}, but text= is always read as prose; {cure}")]
    return documents


def documents_from_object(source: object) -> list[Document]:
    if isinstance(source, Transcript):
        return as_documents([native.as_raw(source)], source.id, source.id)
    if isinstance(source, Paragraph | Sentence):
        source = source.words
    if isinstance(source, list | tuple) and source and all(isinstance(x, Word | Sentence | Paragraph) for x in source):
        return as_documents([_raw(source)], _NAME, _NAME)
    data = _as_json(source)
    if not isinstance(data, dict | list) or not data or (isinstance(data, list) and np.isscalar(data[0])):
        raise _unknown(source, data)
    with naming(_NAME):
        return as_documents(read_json(data), _NAME, _NAME)


def _raw(parts: Sequence[Word | Sentence | Paragraph]) -> RawTranscript:
    segments = [
        Segment(
            text_of(word.text),
            number(word.start),
            number(word.end),
            word.speaker,
            opens_paragraph=index == 0 and isinstance(part, Paragraph),
            space_after=word.space_after,
        )
        for part in parts
        for index, word in enumerate([part] if isinstance(part, Word) else part.words)
    ]
    return RawTranscript(segments, is_repaired=True)


def _as_json(value: Any, depth: int = 0) -> Any:
    """Of an object, the attributes whose names the reader of JSON knows."""
    if value is None or isinstance(value, str | bytes | int | float | timedelta):
        return value
    if isinstance(value, Enum) or depth > _MAX_DEPTH:
        return getattr(value, "value", None)
    if hasattr(value, "columns") and hasattr(value, "to_dict"):
        value = value.to_dict("records")
    elif hasattr(value, "tolist"):
        # At the top, an array is sound that was passed in the wrong place.
        return _as_json(value.tolist(), depth + 1) if depth else value
    if isinstance(value, Mapping):
        return {key: _as_json(inner, depth + 1) for key, inner in value.items()}
    known = () if type(value) in (list, tuple) else field_names.known(tuple(dir(value)))
    if fields := {name: inner for name in known if _is_data(inner := getattr(value, name, None))}:
        return _as_json(fields, depth)
    return [_as_json(inner, depth + 1) for inner in value] if isinstance(value, Iterable) else value


def _is_data(value: object) -> bool:
    return value is not None and not callable(value)


def _unknown(source: object, data: object) -> SpeechsegError:
    if isinstance(data, list | dict) and not data:
        return SpeechsegError(_NAME, "it is empty", "Pass some words. A generator of segments can be read only once.")
    return SpeechsegError(
        _NAME,
        f"a {type(source).__name__} is no transcript",
        "Pass a path, a recogniser's result, its segments, or words. Sound goes in audio=(samples, rate).",
    )
