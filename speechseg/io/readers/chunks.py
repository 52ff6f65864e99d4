"""The output of the speech-recognition pipeline in Hugging Face's transformers."""

from __future__ import annotations

from typing import Any

from speechseg.io.raw import RawTranscript, Segment, number, speaker_name, text_of, without_lone_speaker
from speechseg.io.readers.pieces import join_pieces
from speechseg.io.readers.reader import Reader


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and "chunks" in data


def read(data: Any) -> list[RawTranscript]:
    chunks, diarised = data["chunks"] or [], data.get("speakers") or []
    # insanely-fast-whisper lists the chunks again with speakers, but stops where the diariser's last turn ends.
    chunks = [*diarised, *chunks[len(diarised) :]] or [{"text": data.get("text")}]
    segments = []
    for chunk in chunks:
        start, end = map(number, chunk.get("timestamp") or (None, None))
        segments.append(Segment(text_of(chunk["text"]), start, end, speaker_name(chunk.get("speaker"))))
    return [RawTranscript(without_lone_speaker(join_pieces(segments)))]


READER = Reader("transformers", (".json",), recognises, read, takes="json")
