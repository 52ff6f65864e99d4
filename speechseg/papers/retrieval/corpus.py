"""Recordings with questions: the corpus layout, with `questions` and perhaps `paragraph_speakers`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, islice
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from speechseg.core.document import Document
from speechseg.errors import SpeechsegError
from speechseg.io.loading import as_documents
from speechseg.io.raw import RawTranscript, naming
from speechseg.io.readers import corpus
from speechseg.io.text import decode, read_bytes
from speechseg.settings import Line
from speechseg.text.matching import letters
from speechseg.workflows.recipe import Recipe

_CURE = "docs/retrieval.md has the layout."


class Span(NamedTuple):
    """Counted in a recording's letters and digits, which no chunker changes."""

    first: int
    stop: int

    def overlaps(self, other: Span) -> bool:
        return max(self.first, other.first) < min(self.stop, other.stop)


class Question(NamedTuple):
    text: str
    answer: str | None
    passages: list[Span]


@dataclass(frozen=True)
class Questioned:
    document: Document
    questions: list[Question]


class _Question(BaseModel):
    question: Line
    answer: str | None = Field(default=None, coerce_numbers_to_str=True)
    spans: list[tuple[int, int]] = Field(min_length=1)


class _Record(BaseModel):
    paragraphs: list[list[dict[str, Any]]]
    paragraph_speakers: list[str | None] | None = None
    questions: list[_Question] = []


def read_questioned(files: Sequence[Path], recipe: Recipe) -> list[Questioned]:
    return list(islice((one for file in files for one in _read(file, recipe)), recipe.limit))


def _read(path: Path, recipe: Recipe) -> Iterator[Questioned]:
    with naming(path):
        lines = decode(read_bytes(path), recipe.encoding).text.split("\n")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        subject = f"{path}, line {number}"
        try:
            record = _Record.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            where = f"its '{'.'.join(map(str, fault['loc']))}'" if fault["loc"] else "it"
            raise SpeechsegError(subject, f"{where} is wrong ({fault['msg']})", _CURE) from error
        with naming(path):
            (raw,) = corpus.read(json.loads(line), recipe.keep_marks)
        yield _questioned(record, raw, raw.id or f"{path.name.partition('.')[0]}-{number}", subject)


def _questioned(record: _Record, raw: RawTranscript, name: str, subject: str) -> Questioned:
    count = len(record.paragraphs)
    speakers = record.paragraph_speakers or [None] * count
    if len(speakers) != count:
        raise SpeechsegError(subject, f"it has {count} paragraphs, and {len(speakers)} paragraph_speakers", _CURE)
    cues = iter(raw.segments)
    paragraphs = [list(islice(cues, len(paragraph))) for paragraph in record.paragraphs]
    edges = [0, *accumulate(sum(len(letters(cue.text)) for cue in paragraph) for paragraph in paragraphs)]
    questions = []
    for asked in record.questions:
        for first, last in asked.spans:
            if not 0 <= first <= last < count:
                cause = f"the span [{first}, {last}] of {asked.question!r} is not within paragraphs 0 to {count - 1}"
                raise SpeechsegError(subject, cause, "Give a passage's first and last paragraph, counted from 0.")
        passages = [Span(edges[first], edges[last + 1]) for first, last in asked.spans]
        questions.append(Question(asked.question, asked.answer, passages))
    named = [replace(cue, speaker=speaker) for own, speaker in zip(paragraphs, speakers, strict=True) for cue in own]
    (document,) = as_documents([replace(raw, segments=named)], name, subject)
    return Questioned(document, questions)
