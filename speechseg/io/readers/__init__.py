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
    native,
    nist,
    plain,
    rttm,
    ted,
    textgrid,
    vosk,
    whisper,
    whisper_cpp,
    wikipedia,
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
    wikipedia.WIKI727_READER,
    corpus.LINES_READER,
    plain.READER,
)


def suffixes(role: Role) -> tuple[str, ...]:
    return tuple(dict.fromkeys(suffix for reader in READERS if reader.role == role for suffix in reader.suffixes))
