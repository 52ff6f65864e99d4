"""Which of a recording's transcripts were changed clearly later than the others."""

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


def _changed(file: Path) -> float:
    with suppress(OSError):
        return file.stat().st_mtime
    return 0.0


def _is_source(file: Path, result: OwnFile) -> bool:
    with suppress(SpeechsegError):
        return result.origin is not None and file_digest(file) in result.origin.digests
    return False
