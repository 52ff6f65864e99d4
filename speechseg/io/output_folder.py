"""Writing results without destroying anybody's work.

A file is simply replaced only if it is empty, or speechseg wrote it from the same source and it is unchanged since.
Any other is kept, or else first moved aside. An input is never replaced.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeAlias

from speechseg.core.digests import file_digest
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import (
    check_writable,
    is_stream,
    make_private_folder,
    replacing,
    unwritable,
    write_atomically,
)
from speechseg.io.ledger import STATE_FOLDER, Ledger, Ledgers, OwnFile
from speechseg.io.origins import Origin

_IS_INPUT, _IS_EDITED = "it is an input", "it was edited"
_KEPT_FROM_OTHERS = ("recording", "alignment", "model")


class Kept(NamedTuple):
    """A file that was left as it is."""

    path: Path
    reason: str
    force: str
    """How the user says to replace it."""

    @property
    def is_input(self) -> bool:
        return self.reason == _IS_INPUT

    @property
    def is_edited(self) -> bool:
        return self.reason == _IS_EDITED

    def __str__(self) -> str:
        return f"kept {self.path}, as {self.reason}" + ("" if self.is_input else f" ({self.force} replaces it)")

    def as_error(self) -> SpeechsegError:
        if self.is_input:
            return SpeechsegError(
                self.path, "it is an input, which is never overwritten", "Send the results elsewhere."
            )
        return SpeechsegError(self.path, f"it was kept, as {self.reason}", f"Choose another name, or add {self.force}.")


class MovedAside(NamedTuple):
    """A file that was replaced, and could not have been made again."""

    path: Path
    reason: str
    to: Path

    def __str__(self) -> str:
        return f"moved the earlier {self.path} to {self.to}, as {self.reason}"


Notice: TypeAlias = Kept | MovedAside


class _Loss(NamedTuple):
    """Why replacing a file would lose something."""

    reason: str
    needs_force: bool = True


@dataclass(frozen=True)
class OutputFolder:
    """A method that takes `origins` records the first, and may replace a result of any."""

    path: Path
    inputs: frozenset[str] = frozenset()
    """Their real paths. Through a link, a write here could reach any."""
    force: bool = False
    force_name: str = "--force"

    @classmethod
    def of(cls, path: Path, inputs: Iterable[Path], force: bool = False, force_name: str = "--force") -> OutputFolder:
        Ledger.open(path)
        return cls(path, frozenset(map(os.path.realpath, inputs)), force, force_name)

    def is_input(self, name: str) -> bool:
        real = os.path.realpath(self.path / name)
        # Some file systems ignore case.
        alike = (file for file in self.inputs if file.casefold() == real.casefold() and os.path.exists(file))
        return os.path.isfile(real) and any(os.path.samefile(file, real) for file in alike)

    def obstacle(self, name: str, *origins: Origin) -> Kept | None:
        """Why the file may not be replaced."""
        return self._obstacle(name, self._loss(name, origins))

    def check(self, name: str, *origins: Origin) -> None:
        """For a run's only result: refuse before the work, and not after it."""
        if kept := self.obstacle(name, *origins):
            raise kept.as_error()
        if not is_stream(self.path / name):
            check_writable(self.path)

    def write(self, name: str, content: str | bytes, *origins: Origin, is_recorded: bool = True) -> Notice | None:
        data = content.encode() if isinstance(content, str) else content
        notice = self._make_way(name, sha256(data).hexdigest(), origins, is_recorded)
        if not isinstance(notice, Kept):
            write_atomically(self.path / name, data)
        return notice

    def write_all(self, files: Mapping[str, str | bytes], origin: Origin) -> list[Notice]:
        return [notice for name, content in files.items() if (notice := self.write(name, content, origin))]

    def write_with(self, name: str, writer: Callable[[Path], bool], origin: Origin) -> Notice | None:
        """For a file too large to hold. `writer` fills the path that it gets, and says whether it did."""
        with replacing(self.path / name) as scratch:
            is_filled = writer(scratch)
            notice = self._make_way(name, file_digest(scratch), [origin]) if is_filled else None
            if not is_filled or isinstance(notice, Kept):
                scratch.unlink(missing_ok=True)
        return notice

    def write_folder(self, folder: str, files: Mapping[str, str | bytes], origin: Origin) -> MovedAside | None:
        """For files that belong together: none is replaced unless all may be, and all are moved aside if one is."""
        named = {f"{folder}/{name}": content for name, content in files.items()}
        for name in named:
            self.check(name, origin)
        loss = next(filter(None, (self._loss(name, [origin]) for name in named)), None)
        moved = loss and self._copy_aside(folder, loss)
        for name, content in named.items():
            data = content.encode() if isinstance(content, str) else content
            Ledger(self.path).record(self.path / name, sha256(data).hexdigest(), origin)
            write_atomically(self.path / name, data)
        return moved

    def remove_own(self, name: str, origin: Origin) -> Notice | None:
        loss = self._loss(name, [origin])
        if (kept := self._obstacle(name, loss)) or is_stream(self.path / name):
            return kept
        moved = loss and self._copy_aside(name, loss)
        (self.path / name).unlink(missing_ok=True)
        return moved

    def _make_way(
        self, name: str, content_digest: str, origins: Sequence[Origin], is_recorded: bool = True
    ) -> Notice | None:
        path = self.path / name
        if is_stream(path):
            return None
        loss = None if path.is_file() and file_digest(path) == content_digest else self._loss(name, origins)
        if kept := self._obstacle(name, loss):
            return kept
        moved = loss and self._copy_aside(name, loss)
        if is_recorded or (moved and origins):
            Ledger(self.path).record(path, content_digest, origins[0] if origins else None)
        return moved

    def _obstacle(self, name: str, loss: _Loss | None) -> Kept | None:
        if self.is_input(name):
            return Kept(self.path / name, _IS_INPUT, self.force_name)
        if loss and loss.needs_force and not self.force:
            return Kept(self.path / name, loss.reason, self.force_name)
        return None

    def _loss(self, name: str, origins: Sequence[Origin]) -> _Loss | None:
        path = self.path / name
        if is_stream(path) or not path.is_file() or path.stat().st_size == 0:
            return None
        if (own := self._own(path)) is None:
            return _Loss("speechseg has no record of writing it")
        if own.is_edited:
            return _Loss(_IS_EDITED)
        if (earlier := own.origin) is None or not origins:
            return _Loss("it is not known what it was made from", needs_force=False)
        same = [origin for origin in origins if origin.is_same_source(earlier)]
        if any(origin.kind == earlier.kind and origin.resembles(earlier) for origin in same):
            return None
        if same:
            return _Loss("it was made from another source", needs_force=False)
        other = earlier.location or f"another {'corpus' if earlier.kind in ('corpus', 'model') else 'recording'}"
        return _Loss(f"it is the result of {other}", earlier.kind in _KEPT_FROM_OTHERS)

    def _own(self, path: Path) -> OwnFile | None:
        """It may have been written by a run whose output folder lies above or below this one."""
        entry = Ledger(self.path).entry(path)
        if entry and file_digest(path) in entry.digests:
            return OwnFile(entry.origin, is_edited=False)
        return Ledgers().find(path) or (OwnFile(entry.origin, is_edited=True) if entry else None)

    def _copy_aside(self, name: str, loss: _Loss) -> MovedAside:
        """A copy, so that a write which then fails leaves the file where it was."""
        make_private_folder(folder := self.path / STATE_FOLDER / "replaced")
        path, day = self.path / name, time.strftime("%Y-%m-%d")
        to = next(place for number in count(1) if not (place := folder / f"{day}-{number}" / name).exists())
        try:
            to.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if path.is_dir() else shutil.copy2)(path, to)
        except OSError as error:
            raise unwritable(to, error.strerror or str(error)) from error
        return MovedAside(path, loss.reason, to)
