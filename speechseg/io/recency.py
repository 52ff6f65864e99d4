"""Which of a recording's transcripts were changed later than the others, or since a result was written."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from speechseg.core.digests import file_digest
from speechseg.errors import SpeechsegError
from speechseg.io.ledger import OwnFile

# A recogniser writes its files at once, and some disks keep times to two seconds.
_CLEARLY_LATER = 2.0


def recency(transcripts: Sequence[Path], results: Mapping[Path, OwnFile]) -> dict[Path, int]:
    if len(transcripts) < 2:
        return {}
    times = {file: -math.inf if file in results else _changed(file) for file in transcripts}
    for file, own in results.items():
        if own.is_edited:
            # It is later than what it was made from, whatever a copy did to the files' times.
            sources = [other for other in transcripts if other not in results and _is_source(other, own)]
            times[file] = max(map(_changed, [file, *sources])) + 2 * _CLEARLY_LATER
    ordered = sorted(times, key=times.__getitem__)
    numbers = {ordered[0]: 0}
    for earlier, later in pairwise(ordered):
        numbers[later] = numbers[earlier] + (times[later] - times[earlier] > _CLEARLY_LATER)
    return numbers


def changed_since(result: OwnFile, files: Mapping[Path, OwnFile | None]) -> list[Path]:
    """Those whose corrections the result cannot hold. Each file comes with its record, if speechseg wrote it."""
    known, digests = set(result.origin.digests if result.origin else ()), {file: _digest(file) for file in files}
    is_source_changed = not known.issubset(digests.values())
    return [
        file
        for file, own in files.items()
        if digests[file] not in known and (own.is_edited if own else is_source_changed)
    ]


def forked(files: Mapping[Path, OwnFile | None]) -> tuple[Path, ...]:
    """Each edited result, with every file that neither holds its corrections nor gave it its own."""
    unknown = {file: changed_since(own, files) for file, own in files.items() if own and own.is_edited}
    pairs = [(file, other) for file, others in unknown.items() for other in others if other != file]
    found = {one for file, other in pairs if file in unknown.get(other, [file]) for one in (file, other)}
    return tuple(file for file in files if file in found)


def _changed(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_mtime
    return 0.0


def _is_source(file: Path, result: OwnFile) -> bool:
    return result.origin is not None and _digest(file) in result.origin.digests


def _digest(file: Path) -> str | None:
    with suppress(SpeechsegError):
        return file_digest(file)
    return None
