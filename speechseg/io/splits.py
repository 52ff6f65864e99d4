"""The train, dev and test splits that a corpus declares by the names of its files and folders."""

from __future__ import annotations

import re
from collections.abc import Sequence

from speechseg.errors import SpeechsegError
from speechseg.io.recording import Recording

_SPLITS = ("train", "dev", "test")
_WIKISECTION = re.compile(r"wikisection_\w+_(train|validation|test)\.json")


def split_of(recording: Recording) -> str | None:
    """train, dev or test, where a corpus file or a folder of the recording is so named."""
    corpora = [file for file in recording.timed if file.name.lower().endswith((".jsonl", ".jsonl.gz"))]
    corpus_stems = [file.name.partition(".")[0] for file in corpora]
    wikisection = [found[1] for file in recording.timed if (found := _WIKISECTION.match(file.name))]
    parts = [part.replace("validation", "dev") for part in (*recording.name.parts[:-1], *corpus_stems, *wikisection)]
    return next((part for part in parts if part in _SPLITS), None)


def of_split(recordings: Sequence[Recording], split: str) -> list[Recording]:
    """Where a corpus is divided into several splits, keep the one asked for."""
    if split not in (*_SPLITS, "all"):
        raise SpeechsegError(f"split '{split}'", "there is no such split", "Choose train, dev, test or all.")
    if split == "all" or len(set(map(split_of, recordings)) - {None}) < 2:
        return list(recordings)
    if not (chosen := [recording for recording in recordings if split_of(recording) in (split, None)]):
        present = sorted(filter(None, set(map(split_of, recordings))))
        raise SpeechsegError(
            recordings[0].files[0].parent, f"it has no split named '{split}'", f"Choose {', '.join(present)} or all."
        )
    return chosen
