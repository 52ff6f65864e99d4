"""speechseg's own JSON, which holds the whole result."""

from __future__ import annotations

import json
from typing import Any

from speechseg.core.transcript import Sentence, Transcript, Word
from speechseg.io.readers.native import FORMAT, VERSION
from speechseg.io.writers.extras import Extras


def write(transcript: Transcript, extras: Extras) -> str:
    return json.dumps(record(transcript), ensure_ascii=False, allow_nan=False, indent=1) + "\n"


def record(transcript: Transcript) -> dict[str, Any]:
    chapters = [
        {"title": chapter.title, "paragraph": chapter.first_paragraph, "start": chapter.start, "end": chapter.end}
        for chapter in transcript.chapters
    ]
    return {
        "format": FORMAT,
        "version": VERSION,
        "id": transcript.id,
        "language": transcript.language,
        "evidence": transcript.evidence,
        **({"title": transcript.title} if transcript.title else {}),
        **({"chapters": chapters} if chapters else {}),
        "paragraphs": [
            {
                "start": paragraph.start,
                "end": paragraph.end,
                "speaker": paragraph.speaker,
                "text": paragraph.text,
                "sentences": [_sentence(sentence) for sentence in paragraph.sentences],
            }
            for paragraph in transcript.paragraphs
        ],
    }


def _sentence(sentence: Sentence) -> dict[str, Any]:
    return {
        "start": sentence.start,
        "end": sentence.end,
        "text": sentence.text,
        "break_probability": sentence.break_probability,
        "words": list(map(_word, sentence.words)),
    }


def _word(word: Word) -> dict[str, Any]:
    return {"text": word.text, "start": word.start, "end": word.end} | (
        {} if word.space_after else {"space_after": False}
    )
