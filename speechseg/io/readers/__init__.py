"""The formats that are read."""

from __future__ import annotations

from speechseg.io.readers import (
    captions,
    corpus,
    elan,
    gentle,
    lrc,
    native,
    nist,
    plain,
    rttm,
    substation,
    table,
    textgrid,
    timed_json,
    timed_lines,
    ttml,
    whisper,
    wikipedia,
    word,
    youtube,
)
from speechseg.io.readers.reader import Role

# Content goes to the first reader that recognises it. Of a recording's files, the one of the first suffix is used.
READERS = (
    textgrid.READER,
    corpus.READER,
    native.READER,
    wikipedia.SECTIONS_READER,
    whisper.READER,
    gentle.READER,
    youtube.READER,
    timed_json.READER,
    elan.READER,
    rttm.READER,
    nist.CTM_READER,
    captions.VTT_READER,
    captions.SRT_READER,
    ttml.READER,
    substation.READER,
    nist.STM_READER,
    table.READER,
    lrc.READER,
    timed_lines.READER,
    wikipedia.WIKI727_READER,
    corpus.LINES_READER,
    plain.READER,
    word.READER,
)


def suffixes(role: Role) -> tuple[str, ...]:
    """Those that make a file an input, whatever it holds."""
    readers = [reader for reader in READERS if reader.role == role and not reader.shares_suffixes]
    return tuple(dict.fromkeys(suffix for reader in readers for suffix in reader.suffixes))
