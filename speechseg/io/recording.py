"""The files of one recording."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath


@dataclass(frozen=True)
class Recording:
    """Each kind of file is listed best first; a file that the user named leads."""

    name: PurePosixPath
    """Where its results go under the output folder, without a suffix."""
    timed: tuple[Path, ...] = ()
    texts: tuple[Path, ...] = ()
    audio: tuple[Path, ...] = ()
    speakers: tuple[Path, ...] = ()
    """A diariser's turns, which hold no words."""
    named: tuple[Path, ...] = ()
    """The transcripts that the user named."""
    edited: tuple[Path, ...] = ()
    """The transcripts that speechseg wrote and someone then changed."""
    times_only: tuple[Path, ...] = ()
    """Unedited results, which lend their times to an edited one."""
    forked: tuple[Path, ...] = ()
    """An edited result and the others that were changed since it was written. None holds all the corrections."""
    recency: Mapping[Path, int] = field(default_factory=dict, hash=False)
    """A transcript that was changed clearly later than another has a higher number."""

    @property
    def transcripts(self) -> tuple[Path, ...]:
        return (*self.timed, *self.texts)

    @property
    def files(self) -> tuple[Path, ...]:
        return (*self.transcripts, *self.audio, *self.speakers)

    @property
    def sources(self) -> tuple[Path, ...]:
        """The files that no result may replace. An edited result is one, unless the words come from a named file."""
        spare = {*self.times_only, *(self.edited if self.named else ())}.difference(self.named)
        return tuple(file for file in self.files if file not in spare)
