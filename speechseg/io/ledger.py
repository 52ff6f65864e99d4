"""Records of the files that speechseg wrote in a folder, by which it tells them from the user's own."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from speechseg.core.digests import digest, file_digest
from speechseg.io.atomic import write_atomically

STATE_FOLDER = ".speechseg"


@dataclass(frozen=True)
class Origin:
    """The recording that a result was made from. It stays the same one if it is either corrected or moved."""

    location: str | None
    digests: tuple[str, ...]

    def is_same_recording(self, other: Origin) -> bool:
        in_place = self.location is not None and self.location == other.location
        return in_place or not set(self.digests).isdisjoint(other.digests)


@dataclass(frozen=True)
class Entry:
    digests: tuple[str, ...]
    """Of what was written, and of what it replaced, in case a crash came in between."""
    origin: Origin | None = None
    """None for a file of a whole run, and in a record of format version 1."""


_ENTRY = TypeAdapter(Entry)


@dataclass(frozen=True)
class Ledger:
    folder: Path

    def entry(self, path: Path) -> Entry | None:
        try:
            return _ENTRY.validate_python(json.loads(self._record(path).read_bytes()))
        except (OSError, ValueError):
            return self._version1_entry(path)

    def is_unchanged(self, path: Path) -> bool:
        entry = self.entry(path)
        return entry is not None and path.is_file() and file_digest(path) in entry.digests

    def record(self, path: Path, content_digest: str, origin: Origin | None = None) -> None:
        """Call it before the write, so that no crash leaves a result that looks like the user's."""
        replaced = [file_digest(path)] if self.is_unchanged(path) else []
        entry = Entry((content_digest, *replaced), origin)
        write_atomically(self._record(path), json.dumps(_ENTRY.dump_python(entry)))

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _record(self, path: Path) -> Path:
        return self.folder / STATE_FOLDER / "files" / f"{digest(self._name(path))}.json"

    def _version1_entry(self, path: Path) -> Entry | None:
        """Those records were one a recording."""
        name = self._name(path)
        record = self.folder / STATE_FOLDER / "records" / f"{digest(name.removesuffix(path.suffix))}.json"
        try:
            digests = tuple(known for file, known in json.loads(record.read_bytes())["written"] if file == name)
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return Entry(digests) if digests else None
