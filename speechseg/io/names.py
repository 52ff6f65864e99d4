"""Names for results that any disk can hold."""

from __future__ import annotations

import os
import re
from pathlib import PurePosixPath

# Disks allow 255, and a number and a suffix are still to come.
_MAX_BYTES = 200
_UNSAFE = re.compile(r'[\x00-\x1f\ud800-\udfff/\\:*?"<>|]|^\.|[. ]$')
_WINDOWS_DEVICE = re.compile(r"^(con|conin\$|conout\$|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(?:\.|$))", re.IGNORECASE)


def portable_name(name: str) -> str:
    """Of an id from inside a file, which may hold anything."""
    cut = _UNSAFE.sub("_", name).encode()[:_MAX_BYTES].decode(errors="ignore")
    return _WINDOWS_DEVICE.sub(r"\1_", _UNSAFE.sub("_", cut))


def as_unicode(name: str) -> str:
    """A file's name from an old disk or archive may have bytes that no UTF-8 result could hold."""
    # Under an ASCII locale, UTF-8 arrives escaped too.
    return re.sub("[\udc80-\udcff]+", lambda run: os.fsencode(run[0]).decode(errors="replace"), name)


def unused_name(wanted: PurePosixPath, taken: set[str]) -> PurePosixPath:
    """`wanted`, numbered if need be, and added to `taken`. Case is ignored, as some disks ignore it."""
    name, number = wanted, 1
    while str(name).casefold() in taken:
        number += 1
        name = wanted.with_name(f"{wanted.name}-{number}")
    taken.add(str(name).casefold())
    return name
