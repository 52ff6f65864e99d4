"""Files that appear whole or not at all."""

from __future__ import annotations

import errno
import os
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from speechseg.errors import SpeechsegError

_DESCRIPTORS = re.compile(r"/dev/(?:std(?:out|err)|fd/\d+)|/proc/\w+/fd/\d+")


def is_stream(path: Path) -> bool:
    """A pipe or a device, which is written into and never replaced."""
    if _DESCRIPTORS.fullmatch(os.path.abspath(path)):
        return True
    return os.path.exists(path) and not (path.is_file() or path.is_dir())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty scratch file, which becomes the content of `path` if the block succeeds and leaves it there.

    A link is followed, and a file keeps its mode and its owner.
    """
    is_written_into = is_stream(path)
    target = Path(tempfile.gettempdir(), "stream") if is_written_into else Path(os.path.realpath(path))
    scratch = target.with_name(f".speechseg-{os.getpid()}-{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch(0o600 if path.exists() else 0o666)
        yield scratch
        if scratch.exists() and is_written_into:
            _pour(scratch, path)
        elif scratch.exists():
            _copy_permissions(target, scratch)
            os.replace(scratch, target)
    except OSError as error:
        raise unwritable(path, error.strerror or str(error)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def write_privately(path: Path, content: str | bytes) -> None:
    """In a folder of speechseg's own. That is closed first, which also hides what earlier runs left in it."""
    make_private_folder(path.parent)
    write_atomically(path, content)
    make_private(path)


def make_private(path: Path) -> None:
    with suppress(OSError):
        path.chmod(0o600)


def make_private_folder(folder: Path) -> None:
    # Some disks have no modes. One that cannot be written is reported by the write that follows.
    with suppress(OSError):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)


def check_writable(folder: Path) -> None:
    """So that a run is refused before its work."""
    nearest = next(above for above in (folder, *folder.absolute().parents) if os.path.exists(above))
    if not os.access(nearest, os.W_OK):
        raise unwritable(folder, "the folder is read-only")


def unwritable(path: Path, reason: str) -> SpeechsegError:
    cure = "Choose a place that you may write to, with room on its disk."
    return SpeechsegError(path, f"it could not be written ({reason})", cure)


def _pour(scratch: Path, path: Path) -> None:
    try:
        # A pipe that nobody reads would otherwise hold up the run for ever.
        descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | getattr(os, "O_NONBLOCK", 0))
    except OSError as error:
        if error.errno != errno.ENXIO:
            raise
        raise SpeechsegError(path, "nothing reads from it", "Start its reader first, or name a file.") from error
    with open(descriptor, "wb") as stream, scratch.open("rb") as content:
        if os.name == "posix":
            os.set_blocking(descriptor, True)
        shutil.copyfileobj(content, stream)


def _copy_permissions(source: Path, target: Path) -> None:
    # There may be no such file yet, and only root may give one away.
    with suppress(OSError):
        shutil.copymode(source, target)
        if os.name == "posix":
            os.chown(target, -1, source.stat().st_gid)
            os.chown(target, source.stat().st_uid, -1)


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
