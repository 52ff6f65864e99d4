"""Writing a recording's results, and knowing on the next run that they are done."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from speechseg.document import Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.io.digests import digest, file_digest
from speechseg.io.writers import WRITERS

STATE_FOLDER = ".speechseg"


def inputs_within(folder: Path, inputs: Iterable[Path]) -> frozenset[Path]:
    """The inputs that a write under `folder` could reach, by their own names or through links."""
    places = {place for file in inputs for place in (file.resolve(), file.parent.resolve() / file.name)}
    return frozenset(place for place in places if place.is_relative_to(folder.resolve()))


def check_not_an_input(target: Path, inputs: Iterable[Path]) -> None:
    if target.exists() and any(file.exists() and target.samefile(file) for file in inputs):
        raise SpeechsegError(
            target, "it is an input, which is never overwritten", "Send the results to another folder."
        )


@dataclass(frozen=True)
class Output:
    folder: Path
    formats: tuple[str, ...] = ("txt",)
    timestamps: bool = False
    inputs: frozenset[Path] = frozenset()
    redoes: bool = False

    def targets(self, name: str, own_inputs: Iterable[Path] = ()) -> dict[str, Path]:
        targets = {kind: self.folder / (name + WRITERS[kind].suffix) for kind in self.formats}
        for target in targets.values():
            check_not_an_input(target, [*own_inputs, *(file for file in self.inputs if _may_be(file, target))])
        return targets

    def write(self, transcript: Transcript) -> list[Path]:
        """A format that cannot be made does not cost the others."""
        targets, faults = self.targets(transcript.id), []
        for kind, target in targets.items():
            try:
                write_atomically(target, WRITERS[kind].write(transcript, self.timestamps))
            except SpeechsegError as error:
                faults.append(error)
        if faults:
            raise faults[0]
        return list(targets.values())

    def record_done(self, name: str, key: str, written: Iterable[Path]) -> None:
        files = {path.relative_to(self.folder).as_posix(): file_digest(path) for path in written}
        earlier = {
            path.relative_to(self.folder).as_posix(): file_digest(path)
            for path in _intact(self.folder, self._read(name))
        }
        write_atomically(self._record(name), json.dumps({"key": key, "files": files, "earlier": earlier}))

    def is_done(self, name: str, key: str) -> bool:
        """A result that was edited since counts as done: writing it again would lose the edits."""
        record = self._read(name)
        return (
            not self.redoes
            and record.get("key") == key
            and all(_is_filled(self.folder / file) for file in record["files"])
        )

    def _record(self, name: str) -> Path:
        return self.folder / STATE_FOLDER / "done" / f"{digest(name)}.json"

    def _read(self, name: str) -> dict[str, Any]:
        return _read_record(self._record(name))


def earlier_results(folder: Path) -> frozenset[Path]:
    """Files that speechseg wrote here and nobody changed. They are not inputs, even beside the inputs."""
    records = map(_read_record, (folder / STATE_FOLDER / "done").glob("*.json"))
    return frozenset(path.resolve() for record in records for path in _intact(folder, record))


def _may_be(file: Path, target: Path) -> bool:
    return file.name.casefold() == target.name.casefold()


def _is_filled(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        return {"key": record["key"], "files": dict(record["files"]), "earlier": dict(record["earlier"])}
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def _intact(folder: Path, record: dict[str, Any]) -> Iterator[Path]:
    for name, known in {**record.get("earlier", {}), **record.get("files", {})}.items():
        if (folder / name).is_file() and file_digest(folder / name) == known:
            yield folder / name
