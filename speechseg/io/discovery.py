"""Finding the inputs, and telling which files are one recording."""

from __future__ import annotations

import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path, PurePosixPath

from speechseg.errors import SpeechsegError
from speechseg.io.ledger import STATE_FOLDER, Ledger
from speechseg.io.names import as_unicode, unused_name
from speechseg.io.readers import markdown, suffixes, unread
from speechseg.io.reading import is_corpus, timed_format
from speechseg.io.text import OPENING_BYTES, opening_text

_log = logging.getLogger(__name__)

AUDIO_SUFFIXES = (
    *(".wav", ".flac", ".aiff", ".aif", ".sph", ".opus", ".ogg", ".oga", ".mp3", ".m4a", ".m4b", ".aac", ".wma"),
    *(".mka", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".mpg", ".mpeg"),
)
_TEXT_SUFFIXES, _TIMED_SUFFIXES, _SPEAKER_SUFFIXES = suffixes("text"), suffixes("timed"), suffixes("speakers")
_CAPTION_SUFFIXES = (".vtt", ".srt", ".json3", ".sbv", ".lrc", *unread.CAPTION_SUFFIXES)
_INPUT_SUFFIXES = (*AUDIO_SUFFIXES, *_TEXT_SUFFIXES, *_TIMED_SUFFIXES, *_SPEAKER_SUFFIXES, *unread.CAPTION_SUFFIXES)
# What Zoom and whisper-timestamped add to a recording's name.
_ADDED = re.compile(r"(?<=.)\.(?:transcript|cc|words)$|(?<=_Recording)(?:_(?:gvo|avo|as|gallery))?_\d{3,4}x\d{3,4}$")
_NEVER_INPUTS = re.compile(r"\.|~\$|.*\.info\.json$|thumbs\.db$|desktop\.ini$", re.IGNORECASE)
_ABOUT_THE_FOLDER = re.compile(r"readme|licen[cs]e|copying", re.IGNORECASE)
_MAX_NAMED = 20
_LANGUAGE = re.compile(
    r"\.(en|eng|ar|bg|bn|ca|cs|da|de|el|es|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|nl|no|pl|pt|ro|ru|sk|sr|sv|th|tr|uk|vi|zh)"
    r"(?:[-_]\w+){0,2}$",
    re.IGNORECASE,
)
_SPLITS = ("train", "dev", "test")
_WIKISECTION = re.compile(r"wikisection_\w+_(train|validation|test)\.json")
OUTPUT_MARKER = "recipe.resolved.yaml"


@dataclass(frozen=True)
class Recording:
    """Each kind of file is listed best first; a file that the user named leads."""

    name: PurePosixPath
    """Where its results go under the output folder, without a suffix."""
    timed: tuple[Path, ...] = ()
    texts: tuple[Path, ...] = ()
    audio: tuple[Path, ...] = ()
    text_is_named: bool = False
    speakers: tuple[Path, ...] = ()
    """A diariser's turns, which hold no words."""

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.timed, *self.texts, *self.audio, *self.speakers)


def find_recordings(inputs: Sequence[Path], out: Path | None = None) -> list[Recording]:
    """Folders are walked, and a named file brings the others of its stem.

    The folder `out` is not walked into. Where the inputs lie in it, its unchanged results are no inputs.
    """
    is_result = partial(_is_unchanged_result, Ledger(out.resolve()) if out else None)
    beside = cache(_files_by_recording)
    groups: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    names: dict[tuple[Path, str], PurePosixPath] = {}
    named = set()
    listed: dict[Path, Path] = {}
    for given in inputs:
        if given.is_dir():
            present = [file for file in _walk(given, out) if not is_result(file)]
            listed |= {_place(file): file.relative_to(given) for file in present}
            if not (files := list(filter(_is_input, present))):
                only = f", only {_listing([file.relative_to(given) for file in present])}" if present else ""
                cure = "Give a folder of recordings, or name a file."
                raise SpeechsegError(given, f"this folder holds no transcript or audio{only}", cure)
            base = given.resolve()
        elif given.exists():
            files, base = [given], _key(given)[0]
            named.add(_place(given))
        else:
            raise SpeechsegError(given, "there is no such file or folder", "Check the path.")
        for file in files:
            folder, stem = key = _key(file)
            inside = folder.relative_to(base) if folder.is_relative_to(base) else Path()
            names.setdefault(key, PurePosixPath(as_unicode(inside.as_posix()), as_unicode(stem)))
            groups[key] += [file, *(other for other in _neighbours(file, beside) if not is_result(other))]
    recordings = [recording for key, files in groups.items() for recording in _recordings(names[key], files, named)]
    used = {_place(file) for recording in recordings for file in recording.files}
    if passed := [name for file, name in listed.items() if file not in used and not _ABOUT_THE_FOLDER.match(file.name)]:
        _log.warning("passed over what is no transcript or audio that speechseg reads: %s", _listing(passed))
    return _named_apart(recordings)


def _listing(files: Sequence[Path]) -> str:
    more = f" and {len(files) - _MAX_NAMED} more" if len(files) > _MAX_NAMED else ""
    return ", ".join(as_unicode(file.as_posix()) for file in files[:_MAX_NAMED]) + more


def split_of(recording: Recording) -> str | None:
    """train, dev or test, where a corpus file or a folder of the recording is so named."""
    corpus_stems = [file.name.partition(".")[0] for file in recording.timed if _suffix(file) == ".jsonl"]
    wikisection = [found[1] for file in recording.timed if (found := _WIKISECTION.match(file.name))]
    parts = [part.replace("validation", "dev") for part in (*recording.name.parts[:-1], *corpus_stems, *wikisection)]
    return next((part for part in parts if part in _SPLITS), None)


def of_split(recordings: Sequence[Recording], split: str) -> list[Recording]:
    """Where a corpus is divided into several splits, keep the one asked for."""
    if split not in (*_SPLITS, "all"):
        raise SpeechsegError(f"split '{split}'", "there is no such split", "Choose train, dev, test or all.")
    if split == "all" or len(set(map(split_of, recordings)) - {None}) < 2:
        return list(recordings)
    if not (chosen := [recording for recording in recordings if split_of(recording) in (split, None)]):
        present = sorted(filter(None, set(map(split_of, recordings))))
        raise SpeechsegError(
            recordings[0].files[0].parent, f"it has no split named '{split}'", f"Choose {', '.join(present)} or all."
        )
    return chosen


def _place(path: Path) -> Path:
    return path.parent.resolve() / path.name


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _stem_and_language(path: Path) -> tuple[str, str]:
    stem = Path(re.sub(r"\.gz$", "", path.name)).stem
    language = _LANGUAGE.search(stem) if _suffix(path) in _CAPTION_SUFFIXES else None
    if language and language.start():
        stem = stem[: language.start()]
    stem = _ADDED.sub("", stem)
    # whisper.cpp adds its suffix to the audio's whole name.
    if Path(stem).suffix.lower() in AUDIO_SUFFIXES:
        stem = Path(stem).stem
    return stem, "" if language is None or language[1].lower().startswith("en") else language[0]


def _key(path: Path) -> tuple[Path, str]:
    folder = path.parent.resolve()
    # TED-LIUM keeps transcripts in stm/ and audio in sph/.
    if folder.name in ("stm", "sph") and _suffix(path) in (".stm", ".sph"):
        folder = folder.parent
    return folder, path.name if is_corpus(path) else _stem_and_language(path)[0]


def _is_input(path: Path) -> bool:
    if _NEVER_INPUTS.match(path.name) or path.is_dir():
        return False
    if _suffix(path) in _INPUT_SUFFIXES or is_corpus(path):
        return True
    try:
        if not path.is_file() or _suffix(path) in markdown.SUFFIXES:
            return False
        with path.open("rb") as stream:
            return timed_format(opening_text(stream.read(OPENING_BYTES))) is not None
    except OSError:
        return False


def _walk(folder: Path, skip: Path | None) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise SpeechsegError(error.filename, f"it could not be listed ({error.strerror})", "Check its permissions.")

    skipped = skip.resolve() if skip else None
    ledgers: list[Ledger] = []
    for parent, folders, files in os.walk(folder, onerror=refuse):
        if STATE_FOLDER in folders and Path(parent) != folder:
            ledgers.append(Ledger(Path(parent)))
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and Path(parent, name).resolve() != skipped
            and not Path(parent, name, OUTPUT_MARKER).exists()
        )
        found = [Path(parent, name) for name in sorted(files) if not _NEVER_INPUTS.match(name)]
        yield from _without_results(found, [ledger for ledger in ledgers if Path(parent).is_relative_to(ledger.folder)])


def _without_results(files: Sequence[Path], ledgers: Sequence[Ledger]) -> Sequence[Path]:
    """Leave out an earlier run's results, edited or not, but for those that lie beside their own input."""
    if not ledgers:
        return files
    results = {file for file in files if any(ledger.entry(file) for ledger in ledgers)}
    stems = {_key(file) for file in files if file not in results and _is_input(file)}
    return [file for file in files if file not in results or (_key(file) in stems and _is_input(file))]


def _is_unchanged_result(ledger: Ledger | None, file: Path) -> bool:
    return ledger is not None and _place(file).is_relative_to(ledger.folder) and ledger.is_unchanged(_place(file))


def _files_by_recording(folder: Path) -> dict[tuple[Path, str], list[Path]]:
    files = defaultdict(list)
    try:
        for path in sorted(folder.iterdir()):
            files[_key(path)].append(path)
    except OSError:
        pass
    return files


def _neighbours(file: Path, beside: Callable[[Path], dict[tuple[Path, str], list[Path]]]) -> list[Path]:
    key = _key(file)
    folders = [file.parent] if key[0] == file.parent.resolve() else [key[0] / "stm", key[0] / "sph"]
    return [path for folder in folders for path in beside(folder).get(key, ()) if _is_input(path)]


def _recordings(name: PurePosixPath, files: Iterable[Path], named: set[Path]) -> Iterator[Recording]:
    """One recording, unless there are captions in several languages."""
    order = (*_TIMED_SUFFIXES, *_TEXT_SUFFIXES, *AUDIO_SUFFIXES)
    unique = sorted(
        {_place(file): file for file in reversed(list(files))}.values(),
        key=lambda file: (
            _place(file) not in named,
            order.index(_suffix(file)) if _suffix(file) in order else 99,
            # Of Zoom's two files, only the transcript names the speakers.
            ".cc." in file.name,
            file.name,
        ),
    )
    if any(_suffix(file) in (*_TIMED_SUFFIXES, *_TEXT_SUFFIXES) for file in unique):
        unique = [file for file in unique if _suffix(file) not in unread.CAPTION_SUFFIXES or _place(file) in named]
    audio = tuple(file for file in unique if _suffix(file) in AUDIO_SUFFIXES)
    speakers = tuple(file for file in unique if _suffix(file) in _SPEAKER_SUFFIXES)
    by_language = defaultdict(list)
    for file in unique:
        if file not in (*audio, *speakers):
            by_language[_stem_and_language(file)[1]].append(file)
    if len(by_language) <= 1:
        by_language = defaultdict(list, {"": next(iter(by_language.values()), [])})
    chosen = {language for language, group in by_language.items() if group and _place(group[0]) in named}
    for language, group in by_language.items():
        if chosen and language not in chosen:
            continue
        texts = tuple(file for file in group if _suffix(file) in (*_TEXT_SUFFIXES, *markdown.SUFFIXES))
        timed = tuple(file for file in group if file not in texts)
        text_is_named = bool(texts) and _place(texts[0]) in named
        own_name = name.with_name(name.name + language)
        yield Recording(own_name, timed, texts, () if language else audio, text_is_named, speakers)


def _named_apart(recordings: list[Recording]) -> list[Recording]:
    """Two inputs of one name get their folder's name in front, and failing that a number."""
    sharing = defaultdict(list)
    for recording in recordings:
        sharing[str(recording.name).casefold()].append(recording)
    taken, result = set(sharing), []
    for recording in recordings:
        if len(sharing[str(recording.name).casefold()]) > 1:
            source = recording.files[0].resolve()
            above = source.parents[min(len(recording.name.parts), len(source.parents)) - 1].name
            recording = replace(recording, name=unused_name(as_unicode(above) / recording.name, taken))
        result.append(recording)
    return result
