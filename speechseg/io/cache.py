"""Results filed by what they depend on."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, Generic, TypeVar

from speechseg.core.digests import digest
from speechseg.errors import SpeechsegError
from speechseg.io.atomic import write_privately
from speechseg.version import __version__

Value = TypeVar("Value")
_CHECKSUM_BYTES = 32


@dataclass(frozen=True)
class Codec(Generic[Value]):
    """Nothing is ever pickled, so a shared cache cannot run code."""

    dump: Callable[[Value], bytes]
    load: Callable[[bytes], Value]


JSON: Codec[Any] = Codec(lambda value: json.dumps(value).encode(), json.loads)


@dataclass
class Cache:
    """Without a folder, it keeps nothing."""

    folder: Path | None = None
    refresh: frozenset[str] = frozenset()
    """Stages to run again even if their results are there."""
    computed: set[str] = field(default_factory=set)
    is_optional: bool = False
    """Whether a folder that cannot be written is no fault, as the user did not ask for it."""

    def place(self, stage: str, *key: object) -> Path:
        assert self.folder is not None
        return self.folder / stage / digest(__version__, *key)

    def fetch(
        self,
        stage: str,
        key: Callable[[], object],
        codec: Codec[Value],
        compute: Callable[[], Value],
        keeps: Callable[[Value], bool] = lambda _: True,
    ) -> Value:
        """An entry opens with the checksum of the rest. One that is absent or damaged is made again."""
        path = self.place(stage, key()).with_suffix(".entry") if self.folder else None
        if path and stage not in self.refresh:
            with suppress(OSError):
                entry = path.read_bytes()
                checksum, content = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
                if checksum == sha256(content).digest():
                    return codec.load(content)
        value = compute()
        self.computed.add(stage)
        if path and keeps(value):
            content = codec.dump(value)
            try:
                write_privately(path, sha256(content).digest() + content)
            except SpeechsegError:
                if not self.is_optional:
                    raise
        return value
