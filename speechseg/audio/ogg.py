"""Chained Ogg: whole files one after another, as a recorded stream or `cat` makes them."""

from __future__ import annotations

import os
from typing import BinaryIO

_HEADER_BYTES = 27
_FIRST_PAGE = 0x02


def link_offsets(stream: BinaryIO) -> list[int]:
    """Where each of the files starts."""
    offsets, follows_first_page = [], False
    position = stream.seek(0)
    while len(header := stream.read(_HEADER_BYTES)) == _HEADER_BYTES and header.startswith(b"OggS"):
        is_first_page = bool(header[5] & _FIRST_PAGE)
        # A video opens with a first page for each of its tracks.
        if is_first_page and not follows_first_page:
            offsets.append(position)
        follows_first_page = is_first_page
        position = stream.seek(sum(stream.read(header[26])), os.SEEK_CUR)
    stream.seek(0)
    return offsets
