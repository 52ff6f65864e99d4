"""SubStation Alpha, the subtitles of Aegisub and of many editors' exports."""

from __future__ import annotations

import re

from speechseg.io.raw import FormatError, RawTranscript, speaker_name
from speechseg.io.readers import captions
from speechseg.io.readers.cues import Cue
from speechseg.io.readers.reader import Reader

_OPENING = re.compile(r"\s*(?:\[Script Info\]|\[Events\]\s+Format:|Dialogue: (?:Marked=)?\d+,\d:)", re.IGNORECASE)
_EVENT_FIELDS = re.compile(r"^\[Events\]\s+Format:(.*)", re.IGNORECASE | re.MULTILINE)
_FIELD_COUNT = 10


def read(text: str) -> list[RawTranscript]:
    import pysubs2

    # pysubs2 takes the fields to be the usual ones, whatever the file says.
    if (fields := _EVENT_FIELDS.search(text)) and fields[1].count(",") != _FIELD_COUNT - 1:
        raise FormatError("its events lack some of SubStation's ten fields", "Save it again with Aegisub, or as SRT.")
    try:
        events = pysubs2.SSAFile.from_string(text, "ssa" if "[V4 Styles]" in text else "ass").get_text_events()
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise FormatError(f"this SubStation file is damaged ({str(error)[:60]})") from error
    cues = [
        Cue(
            event.start / 1000,
            event.end / 1000,
            list(filter(str.strip, event.plaintext.split("\n"))),
            speaker_name(event.name),
        )
        for event in events
    ]
    # Its lines may stand in any order, as players sort them.
    return [captions.from_plain_cues(sorted(cues, key=lambda cue: cue.start or 0.0))]


READER = Reader("SubStation Alpha", (".ass", ".ssa"), lambda text: bool(_OPENING.match(text)), read)
