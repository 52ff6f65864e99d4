"""Files that appear whole or not at all."""

from __future__ import annotations

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from speechseg.errors import SpeechsegError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` if the block succeeds and leaves a file there."""
    scratch = path.with_name(f".speechseg-{os.getpid()}-{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        if scratch.exists():
            os.replace(scratch, path)
    except OSError as error:
        raise SpeechsegError(
            path,
            f"it could not be written ({error.strerror or error})",
            "Choose a place that you may write to, with room on its disk.",
        ) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def sweep_scratch_files(folder: Path) -> None:
    """Remove what a killed run was writing. A file that was just touched may belong to another machine."""
    for scratch in folder.rglob(".speechseg-*.part"):
        with suppress(OSError, ValueError):
            age = time.time() - scratch.stat().st_mtime
            if age > 86400 or (age > 1 and not _is_running(int(scratch.name.split("-")[1]))):
                scratch.unlink()


def _is_running(process: int) -> bool:
    if os.name != "posix":
        return True
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    return True
