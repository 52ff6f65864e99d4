"""A Word document."""

from __future__ import annotations

import io
import zipfile

from speechseg.core.transcript import Transcript
from speechseg.io.writers.blocks import blocks
from speechseg.io.writers.extras import Extras


def write(transcript: Transcript, extras: Extras) -> bytes:
    import docx

    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    for stamp, label, paragraph in blocks(transcript, extras.timestamps):
        block = document.add_paragraph(stamp)
        if label:
            block.add_run(label).bold = True
        block.add_run(paragraph.text)
    saved = io.BytesIO()
    document.save(saved)
    return _without_dates(saved)


def _without_dates(package: io.BytesIO) -> bytes:
    """So that the same transcript always gives the same bytes."""
    result = io.BytesIO()
    with zipfile.ZipFile(package) as source, zipfile.ZipFile(result, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return result.getvalue()
