"""NIST's RTTM, in which diarisers say who speaks when. It holds no words."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import PurePosixPath

from speechseg.core.transcript import SpeakerTurn
from speechseg.io.raw import FormatError, RawTranscript, span, speaker_name
from speechseg.io.readers.reader import Reader

_LAYOUT = "SPEAKER file channel start duration <NA> <NA> name <NA> <NA>"
# Some programs leave the spaces in a file's or a speaker's name, so the fields are not counted.
_TURN = re.compile(
    r"SPEAKER\s+(?P<recording>\S.*?)\s+\S+\s+(?P<start>-?[\d.]\S*)\s+(?P<duration>-?[\d.]\S*)"
    r"\s+[^\s\d]\S*\s+\S+\s+(?P<speaker>\S.*?)(?:(?:\s+(?:<NA>|[-+]?[\d.]+(?:[eE][-+]?\d+)?|(?i:nan|-?inf))){1,2})?"
)
_OPENING = re.compile(r"\s*(?:;;.*\n\s*)*(?:SPEAKER|SPKR-INFO)[ \t].*<NA>")
_MAX_LINE_LENGTH = 500


def recognises(text: str) -> bool:
    return _OPENING.match(text[:5000]) is not None


def refuse(text: str = "") -> list[RawTranscript]:
    raise FormatError(
        "RTTM says who speaks when, but holds no words",
        "Put the transcript or the audio beside it, under the same stem.",
    )


def read_turns(text: str, name: str) -> tuple[SpeakerTurn, ...]:
    """In order of time. Where the file describes several recordings, those of the one called `name`."""
    recordings: dict[str, list[SpeakerTurn]] = defaultdict(list)
    for line_number, line in enumerate(text.splitlines(), 1):
        if line.split()[:1] != ["SPEAKER"]:
            continue
        match = _TURN.fullmatch(line.strip()) if len(line) <= _MAX_LINE_LENGTH else None
        start, end = span(match["start"], match["duration"]) if match else (None, None)
        speaker = match and speaker_name(match["speaker"].replace("<NA>", ""))
        if not match or not speaker or start is None or end is None or end < start:
            raise FormatError(f"line {line_number} is not of the form '{_LAYOUT}'", "Correct or remove that line.")
        recordings[match["recording"]].append(SpeakerTurn(start, end, speaker))
    return tuple(sorted(_of_recording(recordings, name), key=lambda turn: turn.start))


def _of_recording(recordings: dict[str, list[SpeakerTurn]], name: str) -> list[SpeakerTurn]:
    if not recordings:
        raise FormatError("it holds no SPEAKER line", "Run the diariser again, or remove the file.")
    if len(recordings) == 1:
        return next(iter(recordings.values()))
    stem = PurePosixPath(name).name
    if stem not in recordings:
        raise FormatError(
            f"it describes {len(recordings)} recordings, and none is called '{stem}'",
            "Keep only the lines of this recording.",
        )
    return recordings[stem]


READER = Reader("RTTM", (".rttm",), recognises, refuse, role="speakers")
