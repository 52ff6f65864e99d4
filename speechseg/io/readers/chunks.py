"""The output of the speech-recognition pipeline in Hugging Face's transformers."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from speechseg.io.raw import RawTranscript, Segment, number, speaker_name, text_of, without_lone_speaker
from speechseg.io.readers.reader import Reader


def recognises(data: Any) -> bool:
    return isinstance(data, dict) and "chunks" in data


def read(data: Any) -> list[RawTranscript]:
    chunks = data.get("speakers") or data["chunks"] or [{"text": data.get("text")}]
    texts = [text_of(chunk["text"]) for chunk in chunks]
    # Whisper's words bring their own spaces, so "-known" without one goes on from " well".
    spaced = sum(text[:1].isspace() for text in texts) > len(texts) / 2
    segments: list[Segment] = []
    for chunk, text in zip(chunks, texts, strict=True):
        start, end = map(number, chunk.get("timestamp") or (None, None))
        if segments and spaced and text[:1].strip() and " " not in text.strip():
            segments[-1] = replace(segments[-1], text=segments[-1].text + text, end=end)
        else:
            segments.append(Segment(text, start, end, speaker_name(chunk.get("speaker"))))
    return [RawTranscript(without_lone_speaker(segments))]


READER = Reader("transformers", (".json",), recognises, read, takes="json")
