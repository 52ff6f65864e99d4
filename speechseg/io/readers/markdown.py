"""The text of a Markdown file, such as speechseg writes, as it is shown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from speechseg.io.readers.meetings import NOTES_HEADING, TRANSCRIPT_HEADING
from speechseg.io.readers.outline import Outline

if TYPE_CHECKING:
    from markdown_it.token import Token

SUFFIXES = (".md", ".markdown")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.+\n){0,100}?---\n")
_TIME = re.compile(r"\d+(?::\d\d){1,2}")
_HIDDEN_HTML = re.compile(r"<!--|</?(?:a|b|i|u|p|em|strong|span|mark|sub|sup|div|font|img|ins)[\s/>]")


def outline_of(text: str) -> Outline:
    from markdown_it import MarkdownIt

    # In a transcript, an indented line is no code, and "[Ann]: Yes." defines no link.
    parser = MarkdownIt().enable("table").disable(["code", "reference", "html_block"])
    front = _FRONT_MATTER.match(text)
    outline, rows = Outline(), list(_blocks(parser.parse(text[front.end() if front else 0 :])))
    for kind, said in _without_notes(rows, outline):
        if kind == "h1" and not (outline.title or outline.paragraphs or outline.headings):
            outline.title = " ".join(said.split())
        elif kind.startswith("h"):
            outline.add_heading(said)
        else:
            outline.paragraphs.append(said)
    return outline


def _blocks(tokens: Sequence[Token]) -> Iterator[tuple[str, str]]:
    """The tag and the text of each heading and paragraph."""
    number, cells, items = "", list[str](), 0
    for before, token in zip([None, *tokens], tokens, strict=False):
        items += token.nesting * token.type.startswith("list_item")
        if token.type == "list_item_open":
            # "1984. That was the year" is a sentence, though it is shown as a list.
            number = f"{token.info}{token.markup} " if token.info else ""
        elif token.type == "fence" and token.content.strip():
            yield "p", token.content.strip()
        elif token.type == "tr_close":
            yield "p", "\t".join(cells)
            cells = []
        elif token.type == "inline" and before and before.tag in ("td", "th"):
            cells.append(_shown(token.children or ()))
        elif token.type == "inline" and before and not (items and _links_to_heading(token.children or ())):
            if said := _shown(token.children or ()):
                yield before.tag, number + said
            number = ""


def _links_to_heading(parts: Sequence[Token]) -> bool:
    """As a line of the contents does."""
    first = next((place for place, part in enumerate(parts) if part.type == "link_open"), None)
    if first is None or parts[-1].type != "link_close" or not str(parts[first].attrs["href"]).startswith("#"):
        return False
    return not any(map(str.isalpha, _shown(parts[:first])))


def _shown(parts: Sequence[Token]) -> str:
    said = []
    for before, part in zip([None, *parts], parts, strict=False):
        if part.type.endswith("break") or (part.type == "html_inline" and part.content.startswith("<br")):
            said.append("\n")
        elif before and before.type == "link_open" and _TIME.fullmatch(part.content):
            said.append(f"[{part.content}]")
        elif part.type != "image" and not (part.type == "html_inline" and _HIDDEN_HTML.match(part.content)):
            said.append(part.content)
    return re.sub(r"\n\s*", "\n", "".join(said)).strip()


def _without_notes(blocks: list[tuple[str, str]], outline: Outline) -> list[tuple[str, str]]:
    """A meeting tool puts the speech under "Transcript", between sections of notes."""
    headings = {place: said for place, (kind, said) in enumerate(blocks) if kind.startswith("h")}
    notes = [place for place, said in headings.items() if NOTES_HEADING.fullmatch(said)]
    first = max((place for place, said in headings.items() if TRANSCRIPT_HEADING.fullmatch(said)), default=None)
    if first is None or not notes or (blocks[first][0] == "h1" and first == 0):
        return blocks
    last = next((place for place in notes if place > first and blocks[place][0] <= blocks[first][0]), len(blocks))
    outline.warnings = (f'read the section "{headings[first][:40]}", and left out the notes round it',)
    return blocks[: blocks[0][0] == "h1"] + blocks[first + 1 : last]
