"""Writing a recording's results, and knowing on the next run that they are done."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from speechseg.core.digests import digest, file_digest
from speechseg.core.document import Transcript
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_atomically
from speechseg.io.writers import WRITERS
from speechseg.io.writers.extras import Extras

STATE_FOLDER = ".speechseg"


class _Record(NamedTuple):
    key: str | None
    """What the finished results were made from; None while they are being written."""
    files: list[str]
    written: list[list[str]]
    """The name and digest of each file that is speechseg's own."""


def check_output_folder(folder: Path, inputs: Sequence[Path]) -> None:
    """An output folder inside an input folder is not searched for inputs, so it must not hold any."""
    if folder.exists() and not folder.is_dir():
        raise SpeechsegError(folder, "it is a file, and results go to a folder", "Name a folder for them.")
    is_inside = any(given.resolve() in folder.resolve().parents for given in inputs)
    if is_inside and folder.is_dir() and not (folder / STATE_FOLDER).is_dir() and any(folder.iterdir()):
        raise SpeechsegError(
            folder,
            "it holds files of the input folder, which are never overwritten",
            "Send the results to a new folder.",
        )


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
    inputs: frozenset[Path] = frozenset()
    redoes: bool = False

    def targets(self, name: str, own_inputs: Iterable[Path] = ()) -> dict[str, Path]:
        targets = {kind: self.folder / (name + WRITERS[kind].suffix) for kind in self.formats}
        for target in targets.values():
            check_not_an_input(target, [*own_inputs, *(file for file in self.inputs if _may_be(file, target))])
        return targets

    def write(self, transcript: Transcript, extras: Extras) -> list[Path]:
        """A format that cannot be made does not cost the others."""
        contents, faults = {}, []
        for kind, target in self.targets(transcript.id).items():
            try:
                content = WRITERS[kind].write(transcript, extras)
                contents[target] = content.encode() if isinstance(content, str) else content
            except SpeechsegError as error:
                faults.append(error)
        # Noted before they exist, so that no crash leaves a result that looks like somebody's input.
        record = _read_record(self._record(transcript.id))
        ours = [[self._inside(target), sha256(content).hexdigest()] for target, content in contents.items()]
        self._save(transcript.id, _Record(None, [], [*_intact(self.folder, record), *ours]))
        for target, data in contents.items():
            write_atomically(target, data)
        if faults:
            raise faults[0]
        return list(contents)

    def record_done(self, name: str, key: str, written: Iterable[Path]) -> None:
        self._save(name, _read_record(self._record(name))._replace(key=key, files=list(map(self._inside, written))))

    def is_done(self, name: str, key: str) -> bool:
        """A result that was edited since counts as done: writing it again would lose the edits."""
        record = _read_record(self._record(name))
        return not self.redoes and record.key == key and all(_is_filled(self.folder / file) for file in record.files)

    def _inside(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def _record(self, name: str) -> Path:
        return self.folder / STATE_FOLDER / "records" / f"{digest(name)}.json"

    def _save(self, name: str, record: _Record) -> None:
        write_atomically(self._record(name), json.dumps(record._asdict()))


def earlier_results(folder: Path, inputs: Sequence[Path]) -> frozenset[Path]:
    """Files that speechseg wrote here and nobody changed. They are not inputs, even beside the inputs."""
    if not any(given.resolve().is_relative_to(folder.resolve()) for given in inputs):
        return frozenset()
    records = map(_read_record, (folder / STATE_FOLDER / "records").glob("*.json"))
    return frozenset((folder / name).resolve() for record in records for name, _ in _intact(folder, record))


def _may_be(file: Path, target: Path) -> bool:
    return file.name.casefold() == target.name.casefold()


def _is_filled(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _read_record(path: Path) -> _Record:
    try:
        return _Record(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return _Record(None, [], [])


def _intact(folder: Path, record: _Record) -> list[list[str]]:
    names = sorted({name for name, _ in record.written if (folder / name).is_file()})
    return [entry for name in names if (entry := [name, file_digest(folder / name)]) in record.written]
