"""Chunks for retrieval, as JSON lines."""

from __future__ import annotations

import json

from speechseg.core.transcript import Transcript
from speechseg.io.writers.extras import Extras
from speechseg.io.writers.links import link_at
from speechseg.text.chunking import make_chunks

VERSION = 1


def write(transcript: Transcript, extras: Extras) -> str:
    records = (
        {
            "id": f"{transcript.id}#{index}",
            "doc_id": transcript.id,
            **{name: getattr(chunk, name) for name in ("paragraph", "text", "speaker", "start", "end")},
            **({"chapter": chunk.chapter} if chunk.chapter else {}),
            **({"url": link_at(extras.link, chunk.start)} if extras.link and chunk.start is not None else {}),
            "format_version": VERSION,
        }
        for index, chunk in enumerate(make_chunks(transcript, extras.token_limits))
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
