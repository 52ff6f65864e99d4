"""The formats that are read."""

from __future__ import annotations

from speechseg.io.readers import (
    assemblyai,
    aws,
    captions,
    chunks,
    corpus,
    deepgram,
    gentle,
    lrc,
    native,
    nemo,
    nist,
    plain,
    podcast,
    rttm,
    table,
    ted,
    textgrid,
    timed_lines,
    vosk,
    whisper,
    whisper_cpp,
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
    ted.READER,
    wikipedia.SECTIONS_READER,
    whisper_cpp.READER,
    nemo.READER,
    podcast.READER,
    chunks.READER,
    aws.READER,
    deepgram.READER,
    gentle.READER,
    assemblyai.READER,
    youtube.JSON3_READER,
    whisper.READER,
    youtube.API_READER,
    vosk.READER,
    rttm.READER,
    nist.CTM_READER,
    captions.VTT_READER,
    captions.SRT_READER,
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
