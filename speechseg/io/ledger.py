"""Records of the files that speechseg wrote in a folder, by which it tells them from the user's own."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from speechseg.core.digests import digest, file_digest
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.io.origins import Origin
from speechseg.io.paths import nearby_path, place_of

STATE_FOLDER = ".speechseg"
_DAMAGED = (OSError, ValueError, LookupError, TypeError)


@dataclass(frozen=True)
class Entry:
    digests: tuple[str, ...]
    """Of what was written, and of what it replaced, in case a crash came in between."""
    origin: Origin | None = None


_ENTRY = TypeAdapter(Entry)


@dataclass(frozen=True)
class Ledger:
    """People publish its folder, so it stores a location only as a short way from there."""

    folder: Path

    @classmethod
    def open(cls, folder: Path) -> Ledger:
        """The records of earlier releases are converted. Where that fails, their files count as the user's."""
        ledger = cls(folder)
        for name, convert in (("records", _of_recording_record), ("files", _of_file_record)):
            old = folder / STATE_FOLDER / name
            with suppress(OSError, SpeechsegError):
                for path in list(old.iterdir()):
                    with suppress(*_DAMAGED):
                        for key, entry in convert(path):
                            ledger._store(key, entry)
                shutil.rmtree(old)
        return ledger

    def entry(self, path: Path) -> Entry | None:
        try:
            entry = _ENTRY.validate_python(json.loads(self._record(self._key(path)).read_bytes()))
        except _DAMAGED:
            return None
        if entry.origin and entry.origin.location:
            location = os.path.normpath(self.folder.resolve() / entry.origin.location)
            return replace(entry, origin=replace(entry.origin, location=location))
        return entry

    def is_unchanged(self, path: Path) -> bool:
        entry = self.entry(path)
        return entry is not None and path.is_file() and file_digest(path) in entry.digests

    def record(self, path: Path, content_digest: str, origin: Origin | None = None) -> None:
        """Call it before the write, so that no crash leaves a result that looks like the user's."""
        replaced = [file_digest(path)] if self.is_unchanged(path) else []
        self._store(self._key(path), Entry((content_digest, *replaced), origin))

    def _store(self, key: str, entry: Entry) -> None:
        if entry.origin and entry.origin.location:
            location = nearby_path(entry.origin.location, self.folder.resolve())
            entry = replace(entry, origin=replace(entry.origin, location=location))
        write_atomically(self._record(key), json.dumps(_ENTRY.dump_python(entry)))

    def _key(self, path: Path) -> str:
        return digest(path.relative_to(self.folder).as_posix())

    def _record(self, key: str) -> Path:
        return self.folder / STATE_FOLDER / "written" / f"{key}.json"


class OwnFile(NamedTuple):
    """A file that speechseg wrote."""

    origin: Origin | None
    is_edited: bool


class Ledgers:
    """Looks a file up in the ledgers of all the folders above it."""

    def __init__(self) -> None:
        self._above = cache(_ledgers_above)
        self.find = cache(self._find)

    def folders(self, path: Path) -> list[Path]:
        """The output folders that have a record of it."""
        return [ledger.folder for ledger in self._above(path.parent) if ledger.entry(place_of(path))]

    def _find(self, path: Path) -> OwnFile | None:
        entries = [entry for ledger in self._above(path.parent) if (entry := ledger.entry(place_of(path)))]
        if not entries or not path.is_file():
            return None
        content = file_digest(path)
        unchanged = [entry for entry in entries if content in entry.digests]
        return OwnFile((unchanged or entries)[0].origin, not unchanged and path.stat().st_size > 0)


def _ledgers_above(folder: Path) -> list[Ledger]:
    folder = folder.resolve()
    return [Ledger.open(above) for above in (folder, *folder.parents) if os.path.isdir(above / STATE_FOLDER)]


def _of_recording_record(path: Path) -> Iterator[tuple[str, Entry]]:
    """Release 7ea073d kept one for all of a recording's files, and did not say which recording it was."""
    written = json.loads(path.read_bytes())["written"]
    for name in {name for name, _ in written}:
        yield digest(name), Entry(tuple(known for file, known in written if file == name))


def _of_file_record(path: Path) -> Iterator[tuple[str, Entry]]:
    """Release a261cd4 stored absolute locations."""
    record, origin = json.loads(path.read_bytes()), None
    if given := record["origin"]:
        location, digests = given["location"], tuple(given["digests"])
        origin = Origin("recording" if digests else "model", location, location and digest(location), digests)
    yield path.stem, Entry(tuple(record["digests"]), origin)
