"""Chunks for retrieval, as JSON lines: one a paragraph, or several where a paragraph is over the token limit."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from speechseg.core.document import Paragraph, Sentence, Transcript
from speechseg.io.writers.extras import Extras, TokenLimit

VERSION = 1


def write(transcript: Transcript, extras: Extras) -> str:
    chunks = [
        (number, chunk)
        for number, paragraph in enumerate(transcript.paragraphs)
        for chunk in (_within(paragraph, extras.token_limit) if extras.token_limit else [paragraph])
    ]
    records = (
        {
            "id": f"{transcript.id}#{index}",
            "doc_id": transcript.id,
            "paragraph": number,
            "text": chunk.text,
            "speaker": chunk.speaker,
            "start": chunk.start,
            "end": chunk.end,
            "format_version": VERSION,
        }
        for index, (number, chunk) in enumerate(chunks)
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _within(paragraph: Paragraph, limit: TokenLimit) -> Iterator[Paragraph]:
    waiting = [paragraph.sentences]
    while waiting:
        sentences = waiting.pop()
        chunk = Paragraph(sentences)
        if len(chunk.words) == 1 or limit.counter(chunk.text) <= limit.most:
            yield chunk
        else:
            waiting += _halves(sentences)[::-1]


def _halves(sentences: Sequence[Sentence]) -> list[tuple[Sentence, ...]]:
    """At a likely break, and rather near the middle; inside a sentence only if there is just one."""
    if len(sentences) == 1:
        (whole,) = sentences
        left, right = whole.words[: len(whole.words) // 2], whole.words[len(whole.words) // 2 :]
        end = whole.end if left[-1].end is None else left[-1].end
        start = whole.start if right[0].start is None else right[0].start
        return [(replace(whole, words=left, end=end),), (replace(whole, words=right, start=start),)]

    def objective(cut: int) -> float:
        return ((sentences[cut - 1].break_probability or 0) + 0.01) * cut * (len(sentences) - cut)

    best = max(range(1, len(sentences)), key=objective)
    return [tuple(sentences[:best]), tuple(sentences[best:])]
