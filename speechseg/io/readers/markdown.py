"""The text of a Markdown file, such as speechseg writes."""

from __future__ import annotations

import re

from speechseg.io.readers.outline import Outline

SUFFIXES = (".md", ".markdown")
_HEADING = re.compile(r"(#{1,6}) +([^\n]+)")
_CONTENTS = re.compile(r"(?:- (?:[\d:]+ )?\[[^\n]*\]\(#[^\n()]*\)\n?)+")
_LINKED_TIME = re.compile(r"^(\[[\d:]+\])\(\S+\)", re.MULTILINE)
_BOLD_LABEL = re.compile(r"^((?:\[[\d:]+\] )?)\*\*([^*\\\n]{1,80})\*\*", re.MULTILINE)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def outline_of(text: str) -> Outline:
    outline = Outline()
    for block in map(str.strip, re.split(r"\n[ \t]*\n", text)):
        if heading := _HEADING.match(block):
            title, block = _ESCAPE.sub(r"\1", heading[2]), block[heading.end() :].strip()
            if heading[1] == "#" and not (outline.title or outline.paragraphs):
                outline.title = title
            else:
                outline.add_heading(title)
        if block and not _CONTENTS.fullmatch(block):
            outline.paragraphs.append(_ESCAPE.sub(r"\1", _BOLD_LABEL.sub(r"\1\2", _LINKED_TIME.sub(r"\1", block))))
    return outline
