"""AssemblyAI's transcript JSON, whose times are milliseconds."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import FormatError, RawTranscript, Segment, number, speaker_name, text_of, without_lone_speaker
from speechseg.io.readers.reader import Reader


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and (
        bool(data.keys() & {"audio_url", "audio_duration", "acoustic_model"}) or {"confidence", "words"} <= data.keys()
    )


def read(data: Any) -> list[RawTranscript]:
    if data.get("status", "completed") != "completed":
        raise FormatError(
            f"this AssemblyAI job's status is {str(data['status'])[:30]!r}", "Download it once it has completed."
        )
    # Utterances keep each turn together where speakers overlap.
    words = [word for turn in data.get("utterances") or () for word in turn.get("words") or ()] or data.get("words")
    segments = [
        Segment(
            text_of(word["text"]),
            number(word.get("start"), 0.001),
            number(word.get("end"), 0.001),
            speaker_name(word.get("speaker")),
        )
        for word in words or [{"text": data.get("text")}]
    ]
    return [RawTranscript(without_lone_speaker(segments))]


READER = Reader("AssemblyAI", (".json",), recognises, read, takes="json")
