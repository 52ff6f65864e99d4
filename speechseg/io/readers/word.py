"""The text of a Word document, which is then read as any text is."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from speechseg.core import limits
from speechseg.io.raw import FormatError
from speechseg.io.readers import plain
from speechseg.io.readers.outline import Outline
from speechseg.io.readers.reader import Reader

_BODY = "word/document.xml"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
# python-docx's own `text` passes over tracked insertions, which Word shows. Deleted text is not in w:t.
_SHOWN = ".//w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::w:txbxContent or ancestor::w:rt)]/*"
_BLOCKS = ".//*[self::w:p or self::w:tbl][not(ancestor::w:tbl or ancestor::w:p)]"
_PACKAGE_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, SyntaxError, RuntimeError)
_TAG = re.compile(rb"<[^>]*+>?")
_OWN_BOOKMARK = re.compile(r"_Toc0\d{7}")


def recognises(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04") and _BODY.encode() in data


def outline_of(data: bytes) -> Outline:
    """A heading that someone typed stays among the words, as in plain text. Those that speechseg added do not."""
    document, outline = _opened(data), Outline()
    properties = document.core_properties
    for block in document.element.body.xpath(_BLOCKS):
        if block.tag == f"{_W}tbl":
            text = "\n".join(_rows(block))
        else:
            text, style = _text(block), (block.style or "").lower()
            if style.startswith("toc"):
                continue
            if style == "title" and not properties.author and properties.title and text.startswith(properties.title):
                outline.title = text
                continue
            if any(map(_OWN_BOOKMARK.fullmatch, block.xpath("w:bookmarkStart/@w:name"))):
                outline.add_heading(text)
                continue
        if text.strip():
            outline.paragraphs.append(text.strip("\n"))
    return outline


def _opened(data: bytes) -> Any:
    import docx
    from docx.opc.exceptions import OpcError

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            limits.check_size("", sum(member.file_size for member in package.infolist()))
            with package.open(_BODY) as body:
                _check_words(body)
        return docx.Document(io.BytesIO(data))
    except (OpcError, *_PACKAGE_FAULTS) as error:
        raise FormatError("this Word document is damaged or cut short", "Save it again from Word.") from error


def _check_words(body: Any) -> None:
    """Before the XML is parsed, which takes many times its size."""
    count, is_in_tag = 0, False
    while block := body.read(2**20):
        count += len(_TAG.sub(b"", (b"<" if is_in_tag else b"") + block.replace(b"</w:p>", b" ")).split())
        is_in_tag = block.rfind(b"<") > block.rfind(b">")
        limits.check_words("", count)


def _text(paragraph: Any) -> str:
    parts = paragraph.xpath(_SHOWN)
    return "".join(part.text or "" if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "") for part in parts)


def _rows(table: Any) -> Iterator[str]:
    for row in table.xpath("w:tr"):
        cells = (" ".join(map(_text, cell.xpath(".//w:p"))) for cell in row.xpath("w:tc"))
        yield "\t".join(" ".join(cell.split()) for cell in cells)


READER = Reader("Word", (".docx",), lambda text: False, plain.read, role="text")
"""It declares the suffix. The package is opened before any reader of text is asked."""
