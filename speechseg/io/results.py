"""Saved results: finding them, loading them whole, and finding their audio again."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from speechseg.audio.sources import AudioFile
from speechseg.core.document import AudioSource
from speechseg.core.folders import user_cache
from speechseg.core.transcript import Audio, Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_privately
from speechseg.io.ledger import Ledgers
from speechseg.io.origins import Origin
from speechseg.io.paths import place_of
from speechseg.io.raw import FormatError, naming
from speechseg.io.readers import native, suffixes
from speechseg.io.recency import changed_since
from speechseg.io.text import decode, parse_json, read_bytes

_LOCATIONS = "locations"
_RESULT_SUFFIXES = (".json", ".txt", ".md", ".docx", ".vtt", ".srt", ".TextGrid")
"""The formats that can be read back."""


def load_result(path: Path) -> tuple[Transcript, list[str]]:
    """With warnings about the file itself, which are not those of the run that made it."""
    if path.is_dir():
        raise SpeechsegError(path, "it is a folder", "Name one saved JSON file.")
    with naming(path):
        decoded = decode(read_bytes(path), None)
        data = parse_json(decoded.text) if decoded.text.lstrip().startswith("{") else {}
        if not native.recognises(data):
            raise FormatError("it is not a result that speechseg saved as JSON", "Paragraph it first, with -f json.")
        warnings = list(decoded.warnings)
        return native.as_transcript(data, warnings), [*warnings, *_later_corrections(path)]


def result_files(stem: Path) -> list[Path]:
    """The files of that stem that may be results which hold words."""
    files = (stem.with_name(stem.name + suffix) for suffix in _RESULT_SUFFIXES)
    return [file for file in files if os.path.isfile(file)]


def find_results(given: Path, out: Path | None) -> dict[PurePosixPath, Path]:
    """By the names that their outputs get. The folder `out` is not walked into."""
    if not given.exists():
        raise SpeechsegError(given, "there is no such file or folder", "Check the path.")
    if not given.is_dir():
        return {PurePosixPath(given.stem): given}
    found = {}
    for parent, folders, files in os.walk(given):
        skipped = out and out.resolve()
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(parent, name).resolve() != skipped)
        for path in (Path(parent, name) for name in sorted(files) if name[0] != "."):
            if path.suffix.lower() == ".json" and _may_be_result(path):
                found[PurePosixPath(path.relative_to(given).with_suffix("").as_posix())] = path
    if not found:
        raise SpeechsegError(given, "this folder holds no saved result", "Make some with: speechseg paragraph -f json")
    return found


def remember_location(origin: Origin) -> None:
    """In the user's own cache, as the records beside a result may be published and so hold no whole path."""
    if origin.place and origin.location:
        with suppress(SpeechsegError):
            write_privately(user_cache() / _LOCATIONS / origin.place, os.fsencode(origin.location))


def with_audio_found(transcript: Transcript, path: Path, folder: Path | None = None) -> Transcript:
    """The very file that the run used, if it lies in `folder`, beside the result, or where it was then."""
    if audio := transcript.audio:
        for place in _places(transcript, path, folder):
            file = AudioFile((place / PurePosixPath(audio.name).name).absolute())
            if os.path.isfile(file.path) and file.digest == audio.digest:
                return replace(transcript, audio=replace(audio, source=file))
    return transcript


def with_audio_given(transcript: Transcript, source: AudioSource) -> Transcript:
    return replace(transcript, audio=Audio(source.name, source.digest, source))


def lacking_audio(transcript: Transcript) -> str | None:
    """Why the page cannot hold the sound that the run used."""
    if (audio := transcript.audio) is None:
        return None
    if isinstance(source := audio.source, AudioFile):
        # It may have been removed or replaced since.
        source = source if source.path.is_file() and AudioFile(source.path).digest == audio.digest else None
    return None if source else f"the page has no sound, as the {audio.name} that it was made from was not found"


def _later_corrections(path: Path) -> Iterator[str]:
    """Someone may have corrected the file that it was made from, or another format of it."""
    ledgers = Ledgers()
    if not ((own := ledgers.find(path)) and own.origin and own.origin.digests):
        return
    beside = filter(ledgers.find, result_files(place_of(path).with_suffix("")))
    # A source may be talk.en.vtt or talk.wav.json.
    alike = map(Path, glob.glob(f"{glob.escape(own.origin.location)}.*") if own.origin.location else ())
    sources = (file for file in alike if _is_transcript(file) and not ledgers.find(file))
    for file in changed_since(own, {file: ledgers.find(file) for file in (*beside, *sources)}):
        if file != place_of(path):
            yield f"{file.name} was changed since this was saved; to publish its corrections, paragraph it"


def _is_transcript(file: Path) -> bool:
    return file.suffix.lower() in (*suffixes("timed"), *suffixes("text")) and os.path.isfile(file)


def _may_be_result(path: Path) -> bool:
    """One that cannot be read counts, so that it fails with the reason."""
    with suppress(SpeechsegError):
        return native.FORMAT in decode(read_bytes(path), None).text
    return True


def _places(transcript: Transcript, path: Path, folder: Path | None) -> Iterator[Path]:
    if folder:
        yield from (folder / PurePosixPath(transcript.id).parent, folder)
    yield path.parent
    origin = own.origin if (own := Ledgers().find(path)) else None
    if origin and origin.location:
        yield Path(origin.location).parent
    if origin and origin.place:
        with suppress(OSError):
            yield Path(os.fsdecode((user_cache() / _LOCATIONS / Path(origin.place).name).read_bytes())).parent
