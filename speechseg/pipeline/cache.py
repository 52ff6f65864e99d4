"""Results of stages, filed by what they depend on."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd

from speechseg.audio.contours import Contours
from speechseg.core.digests import digest
from speechseg.core.document import Document, Word, WordProsody
from speechseg.io.atomic import write_atomically
from speechseg.models.encoder import Encoded
from speechseg.text.annotation import Annotation
from speechseg.version import __version__

Value = TypeVar("Value")


@dataclass(frozen=True)
class Codec(Generic[Value]):
    """Nothing is ever pickled, so a shared cache cannot run code."""

    suffix: str
    dump: Callable[[Value], bytes]
    load: Callable[[bytes], Value]


@dataclass
class Cache:
    folder: Path | None = None
    refresh: frozenset[str] = frozenset()
    """Stages to run again even if their results are there."""
    computed: set[str] = field(default_factory=set)

    def place(self, stage: str, *key: object) -> Path:
        assert self.folder is not None
        return self.folder / stage / digest(__version__, *key)

    def fetch(self, stage: str, key: Callable[[], object], codec: Codec[Value], compute: Callable[[], Value]) -> Value:
        path = self.place(stage, key()).with_suffix(codec.suffix) if self.folder else None
        if path and stage not in self.refresh:
            try:
                return codec.load(path.read_bytes())
            except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
                pass  # Absent or damaged: either way it is made again.
        value = compute()
        self.computed.add(stage)
        if path:
            write_atomically(path, codec.dump(value))
        return value


def document_record(document: Document) -> dict[str, Any]:
    columns = [[getattr(word, name) for word in document.words] for name in ("text", "start", "end", "speaker")]
    return {**vars(document), "words": columns}


def document_from(record: dict[str, Any]) -> Document:
    return Document(
        record["id"],
        tuple(map(Word, *record["words"])),
        None if record["breaks"] is None else tuple(record["breaks"]),
        record["group"],
        tuple(record["notes"]),
        tuple(WordProsody(*row) for row in record["word_prosody"]),
    )


def _arrays(kind: Callable[..., Value]) -> Codec[Value]:
    def dump(value: Value) -> bytes:
        stream = io.BytesIO()
        np.savez(stream, **vars(value))
        return stream.getvalue()

    return Codec(".npz", dump, lambda data: kind(**np.load(io.BytesIO(data))))


JSON: Codec[Any] = Codec(".json", lambda value: json.dumps(value).encode(), json.loads)
DOCUMENTS: Codec[list[Document]] = Codec(
    ".json",
    lambda documents: JSON.dump(list(map(document_record, documents))),
    lambda data: list(map(document_from, json.loads(data))),
)
ANNOTATION: Codec[Annotation] = Codec(
    ".json", lambda annotation: JSON.dump(vars(annotation)), lambda data: Annotation(**json.loads(data))
)
CONTOURS = _arrays(Contours)
ENCODED = _arrays(Encoded)
TABLE: Codec[pd.DataFrame] = Codec(
    ".parquet", lambda table: table.to_parquet(), lambda data: pd.read_parquet(io.BytesIO(data), use_threads=False)
)
