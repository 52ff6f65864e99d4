"""From a recording's transcript files to its documents."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from speechseg.core import limits
from speechseg.core.document import Document
from speechseg.core.transcript import join_words
from speechseg.errors import SpeechsegError
from speechseg.io.discovery import Recording
from speechseg.io.names import portable_name, unused_name
from speechseg.io.raw import RawTranscript, naming
from speechseg.io.readers import rttm
from speechseg.io.reading import AS_WRITTEN, ReadSettings, is_corpus, read_file
from speechseg.io.repair import repair, without_unknown_words
from speechseg.io.text import decode, read_bytes
from speechseg.text.matching import carry_breaks, letters, retime
from speechseg.text.tokens import split_words

_SAME_SPEECH = 0.5
_CORRECTED_COPY = 0.9


def load_documents(recording: Recording, settings: ReadSettings = AS_WRITTEN) -> Iterator[Document]:
    """One document for most files, and several for a corpus, CTM or STM. An id is a safe relative path."""
    if not (recording.timed or recording.texts):
        return
    path, first, rest, warnings = _first_readable(recording.timed or recording.texts, settings)
    if len(first) == 1 and not is_corpus(path):
        document = as_document(first[0], str(recording.name), path)
        if recording.timed and recording.texts:
            document = _with_text(document, first[0], path, recording, settings)
        yield _finished(replace(document, warnings=(*warnings, *document.warnings)), first[0], path)
    else:
        prefix = "" if is_corpus(path) else f"{recording.name.name}-"
        yield from _several(chain(first, rest), recording.name, prefix, path)


def as_documents(raws: Sequence[RawTranscript], name: str, subject: object) -> list[Document]:
    """Of content that has no file."""
    if len(raws) == 1:
        return [_finished(as_document(raws[0], name, subject), raws[0], subject)]
    return list(_several(raws, PurePosixPath(name), "", subject))


def as_document(raw: RawTranscript, name: str, subject: object) -> Document:
    limits.check_words(subject, sum(len(split_words(segment.text)) for segment in raw.segments))
    document = repair(raw, name)
    words = document.words
    times = chain((time for word in words for time in (word.start, word.end)), (row.end for row in raw.word_prosody))
    limits.check_duration(subject, max(filter(None, times), default=0.0))
    return document


def with_turns(documents: Sequence[Document], recording: Recording, settings: ReadSettings) -> list[Document]:
    """With the turns of the recording's RTTM file, if it has one. Speakers in speechseg's own JSON are final."""
    if not recording.speakers:
        return list(documents)
    path, prefix = recording.speakers[0], f"{recording.name}-"
    with naming(path):
        text = decode(read_bytes(path), settings.encoding).text
        return [
            document
            if document.saved and any(word.speaker for word in document.words)
            else replace(document, turns=rttm.read_turns(text, document.id.removeprefix(prefix)))
            for document in documents
        ]


def _several(raws: Iterable[RawTranscript], beside: PurePosixPath, prefix: str, subject: object) -> Iterator[Document]:
    taken: set[str] = set()
    for position, raw in enumerate(raws, 1):
        name = portable_name(prefix + (raw.id or str(position)))
        document = as_document(raw, str(unused_name(beside.with_name(name), taken)), subject)
        if document.words:
            yield _finished(document, raw, subject)


def _first_readable(
    paths: Sequence[Path], settings: ReadSettings
) -> tuple[Path, list[RawTranscript], Iterator[RawTranscript], list[str]]:
    """A program's JSON of metadata must not hide the captions beside it."""
    errors: list[SpeechsegError] = []
    for path in paths:
        raws = read_file(path, settings)
        try:
            first = list(islice(raws, 2))
            if not any(segment.text.strip() for raw in first for segment in raw.segments):
                raise _no_words(path)
        except SpeechsegError as error:
            errors.append(error)
        else:
            return path, first, raws, [f"left {Path(error.subject).name} aside, as {error.cause}" for error in errors]
    raise errors[0]


def _no_words(path: object) -> SpeechsegError:
    return SpeechsegError(path, "the transcript is empty: it holds no words", "Check that the recording has speech.")


def _finished(document: Document, raw: RawTranscript, path: object) -> Document:
    words = without_unknown_words(document.words) if raw.from_aligner else document.words
    if not words:
        raise _no_words(path)
    if lost := len(document.words) - len(words):
        warning = f"left out {lost} <unk>; put the original text in a .txt of the same stem to get them back"
        return replace(document, words=tuple(words), breaks=None).with_warnings(warning)
    return document


def _with_text(
    timed: Document, raw: RawTranscript, timed_path: Path, recording: Recording, settings: ReadSettings
) -> Document:
    """The text file's words on the other file's times, where it is the same speech."""
    needed = raw.from_aligner or recording.text_is_named
    try:
        path, raws, _, _ = _first_readable(recording.texts, settings)
    except SpeechsegError as error:
        if needed:
            raise
        return timed.with_warnings(f"left {Path(error.subject).name} aside, as {error.cause}")
    text = as_document(raws[0], timed.id, path)
    differs = f"left {path.name} aside, as its words differ from those of {timed_path.name}"
    if raw.is_repaired and not recording.text_is_named:
        # speechseg's own file is the later one, and may have been corrected.
        own, older = (letters(join_words(document.words)) for document in (timed, text))
        return timed if own == older else timed.with_warnings(differs)
    match = retime(text.words, timed.words)
    if needed and match.share < _SAME_SPEECH:
        raise SpeechsegError(
            path,
            f"only {match.share:.0%} of its words are in {timed_path.name}",
            "Files of one stem must be one recording: rename or replace one of them.",
        )
    covers = len(text.words) >= _CORRECTED_COPY * len(timed.words)
    is_unpunctuated = not any(word.text.endswith((".", "?")) for word in timed.words)
    if not needed and not (covers and match.share >= (_SAME_SPEECH if is_unpunctuated else _CORRECTED_COPY)):
        return timed.with_warnings(differs)

    words, warnings = match.words, (*timed.warnings, *text.warnings)
    if any(word.speaker for word in text.words):
        words = [replace(word, speaker=written.speaker) for word, written in zip(words, text.words, strict=True)]
    if match.share < _CORRECTED_COPY:
        warnings += (f"{1 - match.share:.0%} of the words in {path.name} are not in {timed_path.name}",)
    if len(text.words) < _SAME_SPEECH * len(timed.words):
        warnings += (f"{path.name} has only {len(text.words)} of the {len(timed.words)} words in {timed_path.name}",)
    changes = text.speaker_changes
    if timed.speaker_changes:
        changes = carry_breaks(timed.speaker_changes, *([word.text for word in one.words] for one in (timed, text)))
    return replace(
        text,
        words=tuple(words),
        group=timed.group,
        warnings=warnings,
        speaker_changes=changes,
        word_prosody=timed.word_prosody,
    )
