"""Writing results without destroying anybody's work.

A file is replaced only if speechseg wrote it for this recording and it is unchanged since, or it is empty,
or the user said so. An input is never replaced.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from speechseg.core.digests import file_digest
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import replacing, write_atomically
from speechseg.io.ledger import Ledger, Origin
from speechseg.text.tokens import tokens

_IS_INPUT = "it is an input"
_SAME_SPEECH = 0.5


class Kept(NamedTuple):
    """A file that was left as it is."""

    path: Path
    reason: str
    force: str
    """How the user says to replace it."""

    @property
    def is_input(self) -> bool:
        return self.reason == _IS_INPUT

    def __str__(self) -> str:
        return f"kept {self.path}, as {self.reason}" + ("" if self.is_input else f" ({self.force} replaces it)")

    def as_error(self) -> SpeechsegError:
        if self.is_input:
            return SpeechsegError(
                self.path, "it is an input, which is never overwritten", "Send the results elsewhere."
            )
        return SpeechsegError(self.path, f"it was kept, as {self.reason}", f"Choose another name, or add {self.force}.")


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    inputs: frozenset[Path] = frozenset()
    """The inputs that a write here could reach."""
    force: bool = False
    force_name: str = "--force"

    @classmethod
    def of(cls, path: Path, inputs: Iterable[Path], force: bool = False, force_name: str = "--force") -> OutputFolder:
        root = path.resolve()
        # By their own names, or through links.
        places = {place for file in inputs for place in (file.resolve(), file.parent.resolve() / file.name)}
        return cls(path, frozenset(place for place in places if place.is_relative_to(root)), force, force_name)

    def obstacle(self, name: str, origin: Origin | None = None, words: str | None = None) -> Kept | None:
        """Why the file may not be replaced. `words` is the new result's text, for records that name no recording."""
        reason = self._reason(self.path / name, origin, words)
        return Kept(self.path / name, reason, self.force_name) if reason else None

    def check(self, name: str, origin: Origin | None = None) -> None:
        """For a run's only result: refuse before the work, and not after it."""
        if kept := self.obstacle(name, origin):
            raise kept.as_error()

    def write(
        self, name: str, content: str | bytes, origin: Origin | None = None, words: str | None = None
    ) -> Kept | None:
        path, data = self.path / name, content.encode() if isinstance(content, str) else content
        kept, content_digest = self.obstacle(name, origin, words), sha256(data).hexdigest()
        if kept and (kept.is_input or not path.is_file() or file_digest(path) != content_digest):
            return kept
        Ledger(self.path).record(path, content_digest, origin)
        write_atomically(path, data)
        return None

    def write_all(self, files: Mapping[str, str | bytes]) -> list[Kept]:
        return [kept for name, content in files.items() if (kept := self.write(name, content))]

    def write_with(self, name: str, writer: Callable[[Path], bool]) -> Kept | None:
        """For a file too large to hold. `writer` fills the path that it gets, and says whether it did."""
        path = self.path / name
        with replacing(path) as scratch:
            if not writer(scratch):
                return None
            kept, content_digest = self.obstacle(name), file_digest(scratch)
            if kept and (kept.is_input or not path.is_file() or file_digest(path) != content_digest):
                scratch.unlink()
                return kept
            Ledger(self.path).record(path, content_digest)
        return None

    def remove_own(self, name: str) -> Kept | None:
        kept = self.obstacle(name)
        if kept is None:
            (self.path / name).unlink(missing_ok=True)
        return kept

    def _is_input(self, path: Path) -> bool:
        # Some file systems ignore case.
        names = (path.name.casefold(), path.resolve().name.casefold())
        return any(file.name.casefold() in names and file.exists() and path.samefile(file) for file in self.inputs)

    def _reason(self, path: Path, origin: Origin | None, words: str | None) -> str | None:
        if not path.is_file():
            return None
        if self._is_input(path):
            return _IS_INPUT
        if self.force or path.stat().st_size == 0:
            return None
        entry = Ledger(self.path).entry(path)
        if entry is None:
            return "speechseg has no record of writing it"
        if file_digest(path) not in entry.digests:
            return "it was edited"
        if origin and entry.origin:
            other = entry.origin.location or "another recording"
            return None if origin.is_same_recording(entry.origin) else f"it is the result of {other}"
        return None if words is None or _says(path, words) else "it is the result of another recording"


def _says(path: Path, words: str) -> bool:
    """Whether a result in any format holds most of these words' pairs."""
    data = path.read_bytes()
    if path.suffix == ".docx":
        data = re.sub(rb"<[^>]*>", b" ", zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml"))
    pairs = set(pairwise(tokens(words)))
    return len(pairs.intersection(pairwise(tokens(data.decode(errors="replace"))))) >= _SAME_SPEECH * len(pairs)
