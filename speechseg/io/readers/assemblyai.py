"""AssemblyAI's transcript JSON, whose times are milliseconds."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import FormatError, RawTranscript, without_lone_speaker
from speechseg.io.readers.clock import from_milliseconds
from speechseg.io.readers.reader import Reader
from speechseg.io.readers.whisper import segments_of

_PASSAGES = ("utterances", "sentences", "paragraphs")


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and (
        bool(data.keys() & {"audio_url", "audio_duration", "acoustic_model"})
        or {"confidence", "words"} <= data.keys()
        or any(_lists_passages(data.get(key)) for key in _PASSAGES)
    )


def _lists_passages(value: Any) -> bool:
    return isinstance(value, list) and any(
        isinstance(passage, dict) and {"text", "start", "end", "confidence"} <= passage.keys() for passage in value[:1]
    )


def read(data: Any) -> list[RawTranscript]:
    if data.get("status", "completed") != "completed":
        raise FormatError(
            f"this AssemblyAI job's status is {str(data['status'])[:30]!r}", "Download it once it has completed."
        )
    # Utterances keep each turn together where speakers overlap.
    passages = next((data[key] for key in _PASSAGES if data.get(key)), None)
    segments = from_milliseconds(segments_of(passages or [{"words": data["words"]} if data.get("words") else data]))
    return [RawTranscript(without_lone_speaker(segments))]


READER = Reader("AssemblyAI", (".json",), recognises, read, takes="json")
