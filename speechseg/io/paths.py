"""Paths for files that may be published, which must not show how the user's machine is laid out."""

from __future__ import annotations

import os
import re
from pathlib import Path

_ABSOLUTE = re.compile(r"(?<![\w./\\:…~)\]-])(?:/|[A-Za-z]:\\)[^\s,;:]+")


def place_of(path: Path) -> Path:
    """Its absolute path, which follows links to folders but not a link that it is itself."""
    return path.parent.resolve() / path.name


def nearby_path(path: str, base: Path) -> str | None:
    """The way from `base` to `path`, unless that would spell out the whole path or a user's name."""
    try:
        shared = Path(os.path.commonpath([path, base]))
    except ValueError:  # They lie on two drives.
        return None
    if shared == shared.parent or shared in Path(os.path.expanduser("~")).parents:
        return None
    return Path(os.path.relpath(path, base)).as_posix()


def without_absolute_paths(text: str) -> str:
    """Each becomes the way from the working folder, or else a name alone."""
    return _ABSOLUTE.sub(lambda found: nearby_path(found[0], Path.cwd()) or f"…/{Path(found[0]).name}", text)
