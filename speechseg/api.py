"""The functions that Python programs call."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, Literal, TypeAlias

import pandas as pd

from speechseg.batch.chain import run_source
from speechseg.batch.config import SEGMENTING, JobConfig, Result
from speechseg.batch.jobs import Job, gather
from speechseg.batch.tables import TableRequest
from speechseg.core.document import Transcript
from speechseg.errors import SpeechsegError, SpeechsegWarning
from speechseg.featurizers.export import about
from speechseg.io.atomic import write_atomically
from speechseg.io.discovery import Recording, find_recordings
from speechseg.io.loading import as_document
from speechseg.io.raw import text_of
from speechseg.io.readers import plain
from speechseg.io.writers import WRITERS, format_names
from speechseg.io.writers.extras import Extras
from speechseg.settings import Linguistics, Options, checked

PathLike: TypeAlias = str | os.PathLike[str]


def paragraph(
    source: PathLike | Iterable[PathLike] | None = None,
    *,
    text: str | None = None,
    audio: PathLike | None = None,
    model: PathLike | None = None,
    use_audio: bool = True,
    keep_breaks: bool = False,
    punctuate: bool = False,
    length: Literal["short", "medium", "long"] = "medium",
    threshold: float | None = None,
    min_sentences: int = 1,
    max_words: int | None = None,
    asr_model: str | None = None,
) -> Transcript:
    """Paragraph one recording.

    `source` is any of its files, and the others of that stem are found beside it. Give `text` in its place
    to paragraph a string, and `audio` for a sound file of another name.
    """
    breaks = {"length": length, "threshold": threshold, "min_sentences": min_sentences, "max_words": max_words}
    options = _options(
        model, asr_model, use_audio=use_audio, keep_breaks=keep_breaks, punctuate=punctuate, breaks=breaks
    )
    if (source is None) == (text is None) and not (audio and source is None):
        raise SpeechsegError("paragraph()", "it takes a file or a text, and not both", "Pass a path, or text=.")
    sources = [_from_text(text)] if text is not None else gather(find_recordings(_paths(source or audio or "")))
    if audio is not None:
        sources = [replace(one, recording=replace(one.recording, audio=(Path(audio),))) for one in sources]
    results = (
        _run(sources, JobConfig(SEGMENTING, options, returns=frozenset(["transcript"]))) if len(sources) == 1 else []
    )
    if len(results) != 1:
        raise SpeechsegError(source, "it holds several recordings", "Call paragraph() for each, or features() for all.")
    assert results[0].transcript is not None
    return results[0].transcript


def features(
    inputs: PathLike | Iterable[PathLike],
    *,
    level: Literal["word", "sentence", "frame"] = "sentence",
    groups: str | Sequence[str] = (),
    model: PathLike | None = None,
    use_audio: bool = True,
    asr_model: str | None = None,
    stanza_models: PathLike | None = None,
    language_model: PathLike | None = None,
) -> pd.DataFrame:
    """A row for each sentence, word or frame of these files or folders. `groups` names feature sets of Lai et al."""
    linguistics = Linguistics.of(stanza_models, language_model)
    options, names = _options(model, asr_model, use_audio=use_audio), [groups] if isinstance(groups, str) else groups
    dump = TableRequest.of(
        options, None, level, names, linguistics, lambda text: warnings.warn(text, SpeechsegWarning, 5)
    )
    columns, tables = dump.tables(_run(gather(find_recordings(_paths(inputs))), dump.plan))
    table = pd.concat(tables, ignore_index=True)
    table.attrs = about(columns)
    return table


def save(transcript: Transcript, path: PathLike, *, timestamps: bool = False) -> None:
    """Write a transcript in the format that the path's suffix names."""
    (name,) = format_names([Path(path).suffix])
    write_atomically(Path(path), WRITERS[name].write(transcript, Extras(timestamps)))


def _options(model: PathLike | None, asr_model: str | None, **values: Any) -> Options:
    named = {"model": model and os.fspath(model), "asr_model": asr_model}
    return checked(Options, {**values, **{key: value for key, value in named.items() if value}}, "speechseg")


def _paths(given: PathLike | Iterable[PathLike]) -> list[Path]:
    paths = [os.fspath(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]
    if not paths or not all(paths):
        raise SpeechsegError("speechseg", "no input was given", "Pass a file or a folder.")
    for path in paths:
        if path.count(" ") > 8 and not os.path.exists(path):
            raise SpeechsegError(f"{path[:40]}...", "there is no such file", "To paragraph a string, pass it as text=.")
    return [Path(path).expanduser() for path in paths]


def _from_text(text: str) -> Job:
    document = as_document(plain.read(text_of(text).replace("\r\n", "\n"))[0], "text", Path("text"))
    if not document.words:
        raise SpeechsegError("text", "it is empty", "Pass some words.")
    return Job(Recording(PurePosixPath("text")), document)


def _run(sources: Iterable[Job], plan: JobConfig) -> list[Result]:
    results = [result for source in sources for result in run_source(source, plan).results]
    for result in results:
        if result.notes:
            warnings.warn(result.warning, SpeechsegWarning, stacklevel=3)
    return results
